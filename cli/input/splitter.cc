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

// Terminators stand in for the bytes past the end of `text`, so its last line needs none.
uint64_t TerminatorMask(std::string_view text, size_t offset, char terminator) {
  if (text.size() - offset >= kMaskBytes) return ByteMask(&text[offset], terminator);
  std::array<char, kMaskBytes> padded{};
  padded.fill(terminator);
  text.copy(padded.data(), padded.size(), offset);
  return ByteMask(padded.data(), terminator);
}

// Moves lines from the front of `rest` into `room`, without their line ends, until either runs out.
// Neither may be empty. Returns their number. This is the hot loop: out of line, it keeps its state
// in registers.
[[gnu::noinline]] size_t CutLines(std::string_view& rest, char terminator, bool drop_cr,
                                  std::span<std::string_view> room) {
  const std::string_view text = rest;
  size_t count = 0;
  size_t start = 0;
  for (size_t window = 0;; window += kMaskBytes) {
    for (uint64_t mask = TerminatorMask(text, window, terminator); mask != 0; mask &= mask - 1) {
      const size_t end = window + std::countr_zero(mask);
      const bool cr = drop_cr && end > start && text[end - 1] == '\r';
      room[count++] = {text.data() + start, end - start - (cr ? 1 : 0)};
      start = end + 1;
      if (count == room.size() || start >= text.size()) {
        rest.remove_prefix(std::min(start, text.size()));
        return count;
      }
    }
  }
}

absl::Status TooLong(size_t limit) {
  constexpr size_t kMebibyte = size_t{1} << 20;
  const std::string size = limit % kMebibyte == 0 ? absl::StrCat(limit / kMebibyte, " MiB")
                                                  : absl::StrCat(limit, " bytes");
  return absl::InvalidArgumentError(absl::StrCat("longer than the limit of ", size));
}

// Turns `lines`, which point into `block`, into elements in place, up to the first bad one. Returns
// the elements, and records their number and the error in `result`.
std::span<const std::string_view> ToElements(std::span<std::string_view> lines,
                                             std::span<char> block, const InputOptions& options,
                                             SplitResult& result) {
  const size_t limit = options.max_text_bytes();
  const bool hex = options.format == Format::kHex;
  size_t good =
      hex || block.size() > limit ? 0 : lines.size();  // Most blocks have nothing to check.
  for (; good < lines.size(); ++good) {
    std::string_view& line = lines[good];
    absl::StatusOr<std::string_view> element = line;
    if (line.size() > limit) {
      element = TooLong(options.max_element_bytes);
    } else if (hex) {
      element = DecodeHexInPlace(block.subspan(line.data() - block.data(), line.size()));
    }
    if (!element.ok()) {
      result.status = element.status();
      result.bad_line = true;
      break;
    }
    line = *element;
  }

  std::span<std::string_view> elements = lines.first(good);
  if (options.skip_blank) {
    elements = elements.first(good - std::ranges::remove(elements, std::string_view()).size());
  }
  result.lines += good;
  result.elements += elements.size();
  return elements;
}

}  // namespace

SplitResult SplitBlock(std::span<char> block, const InputOptions& options,
                       const ElementSink& sink) {
  SplitResult result;
  std::string_view rest(block.data(), block.size());
  std::vector<std::string_view> batch(std::min(kBatchLines, block.size()));
  while (result.status.ok() && !rest.empty()) {
    const size_t lines = CutLines(rest, options.terminator(), options.drops_cr(), batch);
    const absl::Status status = sink(ToElements({batch.data(), lines}, block, options, result));
    if (!status.ok()) {  // It wins over a bad line, which came later.
      result.status = status;
      result.bad_line = false;
    }
  }
  return result;
}

}  // namespace curvesum::cli
