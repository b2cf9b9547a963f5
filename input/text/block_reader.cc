#include "curvesum/input/text/block_reader.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>

#include "absl/status/statusor.h"
#include "curvesum/base/buffer.h"
#include "curvesum/base/status.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/byte_stream.h"

namespace curvesum::input {

BlockReader::BlockReader(ByteStream& stream, Splitter& splitter, const InputOptions& options,
                         size_t block_bytes)
    : stream_(stream),
      splitter_(splitter),
      max_line_bytes_(options.max_text_bytes() + (options.drops_cr() ? 1 : 0)),
      block_bytes_(block_bytes) {}

absl::StatusOr<std::span<char>> BlockReader::Next(Buffer& buffer) {
  size_t size = carry_.size();  // Between rounds, the buffer holds one unfinished line.
  while (error_.ok()) {
    const size_t wanted = std::min(block_bytes_, max_line_bytes_ + 1 - size);
    if (!buffer.Reserve(std::min(std::bit_ceil(size + wanted), max_line_bytes_ + 1))) {
      error_ = OutOfMemory();
      break;
    }
    carry_.copy(buffer.data(), carry_.size());
    carry_.clear();

    const size_t got = Fill({buffer.data() + size, wanted});
    size += got;
    const bool at_end = got < wanted && error_.ok();
    if (const size_t whole = at_end ? 0 : splitter_.SizeOfCompleteRows({buffer.data(), size});
        whole != 0) {
      carry_.assign(buffer.data() + whole, size - whole);
      return std::span(buffer.data(), whole);
    }
    if (at_end || size > max_line_bytes_) {
      done_ = true;
      return std::span(buffer.data(), size);
    }
  }
  done_ = true;
  return error_;
}

size_t BlockReader::Fill(std::span<char> out) {
  size_t size = 0;
  while (size < out.size()) {
    const absl::StatusOr<size_t> got = stream_.Read(out.subspan(size));
    if (!got.ok()) error_ = got.status();
    if (got.value_or(0) == 0) break;
    size += *got;
  }
  return size;
}

}  // namespace curvesum::input
