#ifndef CURVESUM_CLI_INPUT_OPTIONS_H_
#define CURVESUM_CLI_INPUT_OPTIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace curvesum::cli {

enum class Format : uint8_t { kLines, kNul, kHex };

// The values of --format, in the order of the enumerators.
inline constexpr std::array<std::string_view, 3> kFormatNames = {"lines", "nul", "hex"};

// How bytes become elements: section 7 of docs/spec.md.
struct InputOptions {
  Format format = Format::kLines;
  bool raw = false;
  bool skip_blank = false;
  size_t max_element_bytes = size_t{256} << 20;

  char terminator() const { return format == Format::kNul ? '\0' : '\n'; }
  bool unpacks() const { return format != Format::kNul && !raw; }
  bool drops_cr() const { return format != Format::kNul && !raw; }

  // The length of the largest element as it stands in the file, without its line end.
  size_t max_text_bytes() const { return max_element_bytes * (format == Format::kHex ? 2 : 1); }
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_OPTIONS_H_
