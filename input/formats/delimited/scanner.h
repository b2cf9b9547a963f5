// Finds where cells and rows end, 64 bytes at a time.
//
// No CSV library is used, as none does all that is needed: to tell a quoted empty cell from a bare
// one, to take a quote inside a bare cell as text, and to cut a stream between threads at several
// hundred megabytes a second each.

#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_SCANNER_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "curvesum/field/byte_search.h"
#include "curvesum/input/formats/delimited/dialect.h"

namespace curvesum::input {

constexpr size_t WindowsOf(size_t bytes) { return (bytes + kSearchWindow - 1) / kSearchWindow; }

// A copy can go on from where the original stood.
class Scanner {
 public:
  explicit Scanner(const Dialect& dialect)
      : search_(&ActiveByteSearch()),
        csv_(dialect.format == Format::kCsv),
        delimiter_(dialect.delimiter),
        escape_(dialect.escape),
        cr_mask_(dialect.cr_is_data() ? 0 : ~uint64_t{0}) {}

  // Takes the pieces of a text in order. The text starts at the start of a row, and every piece but
  // the last is whole windows. For each window it writes a mask of the bytes that end a cell: the
  // delimiters and line ends that are neither quoted nor escaped, but of a CRLF only the CR.
  // Returns the length of the piece up to the last byte of its last line end, or 0.
  size_t Scan(std::string_view text, uint64_t* cell_ends);

  // Whether no cell so far holds a line end.
  bool rows_are_lines() const { return hidden_line_ends_ == 0; }

 private:
  uint64_t Quoted(uint64_t quotes, uint64_t breaks);
  uint64_t QuotedWithEscapes(uint64_t quotes, uint64_t escapes, uint64_t breaks);

  const ByteSearch* search_;
  bool csv_;
  char delimiter_;
  std::optional<char> escape_;
  uint64_t cr_mask_;  // All ones if a CR ends a line.
  // What the previous window left. inside_ is 0 or all ones, and the others are 0 or 1.
  uint64_t inside_ = 0;
  uint64_t may_open_ = 1;
  uint64_t after_escaper_ = 0;
  uint64_t after_cr_ = 0;
  uint64_t hidden_line_ends_ = 0;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_SCANNER_H_
