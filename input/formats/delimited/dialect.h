#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_DIALECT_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_DIALECT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/input/options/options.h"

namespace curvesum::input {

// How one file writes its cells.
struct Dialect {
  Format format = Format::kCsv;
  char delimiter = ',';
  std::optional<char> escape = {};     // Inside the quotes of CSV. It is never the quote.
  std::vector<std::string> null = {};  // The bare texts that stand for NULL.
  std::string line_end = {};           // The only one allowed. If it is empty, any is.
  bool only_escapes_of_copy = false;

  bool cr_is_data() const { return format == Format::kMysqlText; }
  // The bytes that can end a line.
  std::string_view line_ends() const { return cr_is_data() ? "\n" : "\r\n"; }

  // The lines of `text` as an editor counts them: each ends at a line end or the end of the text.
  uint64_t CountLines(std::string_view text) const {
    if (text.empty()) return 0;
    uint64_t lines = 1;  // The last byte ends one, whatever it is.
    const char other_end = line_ends().front();
    // A sum that fits in a byte lets the compiler use vectors.
    constexpr size_t kRun = 128;
    for (size_t start = 0; start < text.size() - 1; start += kRun) {
      const char* bytes = text.data() + start;
      const size_t size = std::min(kRun, text.size() - 1 - start);
      uint8_t ends = 0;
      for (size_t i = 0; i < size; ++i) {
        const auto is = [&](size_t at, char wanted) {
          return static_cast<uint8_t>(bytes[at] == wanted);
        };
        ends += is(i, '\n') | (is(i, other_end) & ~is(i + 1, '\n'));
      }
      lines += ends;
    }
    return lines;
  }
};

// The line with which pg_dump ends the data of a COPY.
inline constexpr std::string_view kEndMarker = "\\.";

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_DIALECT_H_
