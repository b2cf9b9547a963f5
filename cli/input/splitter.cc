#include "curvesum/cli/input/splitter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/byte_mask.h"
#include "curvesum/cli/input/hex.h"
#include "curvesum/cli/input/options.h"

namespace curvesum::cli {
namespace {

// A multiple of the library's own batch, and small enough for the views to stay in cache.
constexpr size_t kBatchLines = 2048;

// Hands out the lines of a block, without their terminators.
class LineScanner {
 public:
  LineScanner(std::span<char> block, char terminator)
      : block_(block), terminator_(terminator), mask_(MaskAt(0)) {}

  bool done() const { return start_ >= block_.size(); }

  // Requires !done(). The caller may overwrite the line.
  std::span<char> Next() {
    while (mask_ == 0) {
      window_ += kMaskBytes;
      mask_ = MaskAt(window_);
    }
    const size_t end = window_ + std::countr_zero(mask_);
    mask_ &= mask_ - 1;
    const std::span<char> line = block_.subspan(start_, end - start_);
    start_ = end + 1;
    return line;
  }

 private:
  // Terminators stand in for the bytes past the block, so its last line needs none.
  uint64_t MaskAt(size_t offset) const {
    if (block_.size() - offset >= kMaskBytes) return ByteMask(&block_[offset], terminator_);
    std::array<char, kMaskBytes> padded{};
    padded.fill(terminator_);
    std::ranges::copy(block_.subspan(offset), padded.begin());
    return ByteMask(padded.data(), terminator_);
  }

  std::span<char> block_;
  char terminator_;
  uint64_t mask_;  // The terminators at or after start_, among the kMaskBytes from window_.
  size_t window_ = 0;
  size_t start_ = 0;
};

absl::Status TooLong(size_t limit) {
  constexpr size_t kMebibyte = size_t{1} << 20;
  const std::string size = limit % kMebibyte == 0 ? absl::StrCat(limit / kMebibyte, " MiB")
                                                  : absl::StrCat(limit, " bytes");
  return absl::InvalidArgumentError(absl::StrCat("longer than the limit of ", size));
}

// Fills `batch`, or less of it at the end of the block or at a bad line, which goes to `result`.
// Returns the part that it filled.
std::span<const std::string_view> FillBatch(LineScanner& scanner, const InputOptions options,
                                            std::span<std::string_view> batch,
                                            SplitResult& result) {
  size_t size = 0;
  size_t skipped = 0;
  while (size < batch.size() && !scanner.done()) {
    std::span<char> line = scanner.Next();
    if (options.drops_cr() && !line.empty() && line.back() == '\r') {
      line = line.first(line.size() - 1);
    }
    if (line.size() > options.max_text_bytes()) {
      result.status = TooLong(options.max_element_bytes);
      break;
    }
    if (options.skip_blank && line.empty()) {
      ++skipped;
    } else if (options.format != Format::kHex) {
      batch[size++] = {line.data(), line.size()};
    } else if (const absl::StatusOr<std::string_view> bytes = DecodeHexInPlace(line); bytes.ok()) {
      batch[size++] = *bytes;
    } else {
      result.status = bytes.status();
      break;
    }
  }
  result.lines += size + skipped;
  result.elements += size;
  result.bad_line = !result.status.ok();
  return batch.first(size);
}

}  // namespace

SplitResult SplitBlock(std::span<char> block, const InputOptions& options,
                       const ElementSink& sink) {
  SplitResult result;
  LineScanner scanner(block, options.terminator());
  std::vector<std::string_view> batch(std::min(kBatchLines, block.size()));
  while (result.status.ok() && !scanner.done()) {
    // The sink's error wins: it is about an earlier line.
    if (absl::Status status = sink(FillBatch(scanner, options, batch, result)); !status.ok()) {
      result.status = status;
      result.bad_line = false;
    }
  }
  return result;
}

}  // namespace curvesum::cli
