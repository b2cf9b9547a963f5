// Finds where cells and rows end, 64 bytes at a time.
//
// No CSV library is used, as none does all that is needed: to tell a quoted empty cell from a bare
// one, to take a quote inside a bare cell as text, and to cut a stream between threads at several
// hundred megabytes a second each.

#ifndef CURVESUM_CLI_INPUT_TABLE_SCANNER_H_
#define CURVESUM_CLI_INPUT_TABLE_SCANNER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "curvesum/cli/input/byte_mask.h"
#include "curvesum/cli/input/options.h"

namespace curvesum::cli {

// Bit i of each stands for byte i of a window. Quoted and escaped bytes are in neither.
struct Marks {
  uint64_t cell_ends;  // Delimiters and line ends, but of a CRLF only the CR.
  uint64_t line_ends;  // CRs and LFs.
};

// A copy can go on from where the original stood.
class Scanner {
 public:
  Scanner(Format format, char delimiter) : csv_(format == Format::kCsv), delimiter_(delimiter) {}

  // Takes the windows of a text in order. The text must start at the start of a row.
  __attribute__((always_inline)) Marks Next(std::string_view text, size_t offset) {
    const Window window(text, offset);
    const uint64_t crs = window.Find('\r');
    const uint64_t lfs = window.Find('\n');
    const uint64_t breaks = window.Find(delimiter_) | crs | lfs;
    const uint64_t bare = ~(csv_ ? Quoted(window.Find('"'), breaks) : Escaped(window.Find('\\')));
    const uint64_t after_crs = ShiftIn(crs & bare, after_cr_);
    return {.cell_ends = breaks & bare & ~(lfs & after_crs), .line_ends = (crs | lfs) & bare};
  }

 private:
  // Bit i of the result is the parity of bits 0 to i.
  static uint64_t RunningParity(uint64_t bits) {
    for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
    return bits;
  }

  // The bytes from each opening quote up to its closing one. A doubled quote closes and opens
  // again. Taking every other quote to open is right until one opens neither at the start of a cell
  // nor straight after a closing quote. That one is text, so it is struck out and the rest redone.
  uint64_t Quoted(uint64_t quotes, uint64_t breaks) {
    while (true) {
      const uint64_t quoted = RunningParity(quotes) ^ inside_;
      uint64_t may_open_next = may_open_;
      const uint64_t strays = quotes & quoted & ~ShiftIn(breaks | quotes, may_open_next);
      if (strays == 0) {
        may_open_ = may_open_next;
        inside_ = 0 - (quoted >> 63);
        return quoted;
      }
      quotes ^= strays & (0 - strays);
    }
  }

  // The bytes that follow a backslash which is not itself escaped.
  uint64_t Escaped(uint64_t backslashes) {
    uint64_t escapers = 0;
    for (backslashes &= ~after_escaper_; backslashes != 0;) {
      const uint64_t first = backslashes & (0 - backslashes);
      escapers |= first;
      backslashes &= ~(first | first << 1);
    }
    return ShiftIn(escapers, after_escaper_);
  }

  bool csv_;
  char delimiter_;
  // What the previous window left. inside_ is 0 or all ones, and the others are 0 or 1.
  uint64_t inside_ = 0;
  uint64_t may_open_ = 1;
  uint64_t after_escaper_ = 0;
  uint64_t after_cr_ = 0;
};

// The lines of `text` as an editor counts them: each ends at LF, CRLF, CR or the end of the text.
inline uint64_t CountLines(std::string_view text) {
  if (text.empty()) return 0;
  uint64_t lines = 1;  // The last byte ends one, whatever it is.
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
      ends += is(i, '\n') | (is(i, '\r') & ~is(i + 1, '\n'));
    }
    lines += ends;
  }
  return lines;
}

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_TABLE_SCANNER_H_
