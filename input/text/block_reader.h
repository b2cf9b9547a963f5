#ifndef CURVESUM_INPUT_TEXT_BLOCK_READER_H_
#define CURVESUM_INPUT_TEXT_BLOCK_READER_H_

#include <cstddef>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/buffer.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/text/splitter.h"

namespace curvesum::input {

// Cuts a stream into blocks of whole lines or rows, which can then be split independently. The cuts
// do not depend on how many bytes each read returns. Not thread-safe.
class BlockReader {
 public:
  // `stream` and `splitter` must outlive the reader. It reads `block_bytes` at a time, which must
  // not be 0.
  BlockReader(ByteStream& stream, Splitter& splitter, const InputOptions& options,
              size_t block_bytes);

  // Whether the last block, or an error, has been returned.
  bool done() const { return done_; }

  // Reads the next block into `buffer`. Requires !done(). A block exceeds 2 * block_bytes only if
  // its first line exceeds block_bytes. Every block but the last ends with a terminator; the last
  // may be empty.
  //
  // Reading stops at the first byte that makes a line too long for any element. The last block is
  // then that piece of line, which the splitter refuses. A read error is returned after the whole
  // lines that came before it.
  absl::StatusOr<std::span<char>> Next(Buffer& buffer);

 private:
  // Fills `out`, or less of it at the end of the stream or on an error, which goes to error_.
  size_t Fill(std::span<char> out);

  ByteStream& stream_;
  Splitter& splitter_;
  size_t max_line_bytes_;
  size_t block_bytes_;
  std::string carry_;  // The unfinished line that followed the previous block.
  absl::Status error_;
  bool done_ = false;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TEXT_BLOCK_READER_H_
