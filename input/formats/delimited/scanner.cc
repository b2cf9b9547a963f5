#include "curvesum/input/formats/delimited/scanner.h"

#include <array>
#include <bit>

#include "curvesum/input/text/byte_mask.h"

namespace curvesum::input {

static_assert(kSearchWindow == kMaskBytes);

// The bytes from each opening quote up to its closing one. A doubled quote closes and opens
// again. Taking every other quote to open is right until one opens neither at the start of a cell
// nor straight after a closing quote. That one is text, so it is struck out and the rest redone.
inline uint64_t Scanner::Quoted(uint64_t quotes, uint64_t breaks) {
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

// The same if an escape character can make a quote text. It counts only inside quotes, so the
// two kinds of byte are taken in turn.
inline uint64_t Scanner::QuotedWithEscapes(uint64_t quotes, uint64_t escapes, uint64_t breaks) {
  const uint64_t inside_before = inside_;
  uint64_t turns = 0;  // The quotes that open or close.
  uint64_t escapers = 0;
  for (uint64_t rest = quotes | escapes; rest != 0; rest &= rest - 1) {
    const uint64_t bit = rest & (0 - rest);
    if ((bit & (escapers << 1 | after_escaper_)) != 0) continue;
    if ((bit & escapes) != 0) {
      escapers |= bit & inside_;
    } else if (inside_ != 0 || (bit & ((breaks | turns) << 1 | may_open_)) != 0) {
      turns |= bit;
      inside_ = ~inside_;
    }
  }
  after_escaper_ = escapers >> 63;
  may_open_ = (breaks | turns) >> 63;
  return RunningParity(turns) ^ inside_before;
}

size_t Scanner::Scan(std::string_view text, uint64_t* cell_ends) {
  Scanner state = *this;  // The stores to `cell_ends` cannot change a copy.
  std::array<FoundBytes, 64> found;
  size_t last_row_end = 0;
  for (size_t start = 0; start < text.size(); start += found.size() * kMaskBytes) {
    const std::string_view run = text.substr(start, found.size() * kMaskBytes);
    search_->find(run.data(), run.size(), {delimiter_, '\n', '\r', csv_ ? '"' : '\\'},
                  found.data());
    for (size_t i = 0; i < WindowsOf(run.size()); ++i) {
      const FoundBytes bytes = found[i];  // Binding a copy of the array crashes clang-tidy 21.
      const auto& [delimiters, lfs, any_crs, specials] = bytes.of;
      const uint64_t crs = any_crs & state.cr_mask_;
      const uint64_t breaks = delimiters | crs | lfs;
      uint64_t hidden = 0;
      if (state.escape_) [[unlikely]] {
        const uint64_t escapes = Window(run, i * kMaskBytes).Find(*state.escape_);
        hidden = state.QuotedWithEscapes(specials, escapes, breaks);
      } else {
        hidden =
            state.csv_ ? state.Quoted(specials, breaks) : Escaped(specials, state.after_escaper_);
      }
      *cell_ends++ = breaks & ~hidden & ~(lfs & ShiftIn(crs & ~hidden, state.after_cr_));
      state.hidden_line_ends_ |= (crs | lfs) & hidden;
      found[i].of[0] = (crs | lfs) & ~hidden;
    }
    for (size_t i = WindowsOf(run.size()); i-- > 0;) {
      if (found[i].of[0] == 0) continue;
      last_row_end = start + i * kMaskBytes + std::bit_width(found[i].of[0]);
      break;
    }
  }
  *this = state;
  return last_row_end;
}

}  // namespace curvesum::input
