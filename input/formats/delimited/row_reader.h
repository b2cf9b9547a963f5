#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_ROW_READER_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_ROW_READER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/buffer.h"
#include "curvesum/base/text_vector.h"
#include "curvesum/input/formats/delimited/dialect.h"
#include "curvesum/input/formats/delimited/scanner.h"
#include "curvesum/input/options/options.h"

namespace curvesum::input {

// Cuts text into rows and cells. The last row needs no line end.
class RowReader {
 public:
  // The arguments must outlive the reader. `cell_ends` is empty, or what a Scanner wrote for a text
  // that starts with this one.
  RowReader(std::string_view text, const Dialect& dialect,
            std::span<const uint64_t> cell_ends = {});

  bool done() const { return next_ >= text_.size(); }

  // Moves to the next row and returns its number of cells, of which it stores as many as fit, as
  // they stand in the text. An empty line, or an empty text, has one cell.
  size_t Next(std::span<std::string_view> cells);

  // Does Next and Decode for a stretch of usual rows, if there is one ahead: rows of `width` cells
  // and at most kRunBytes in all, which end as the dialect demands, and have no backslash
  // that escapes. Stores their cells, and where each row starts. Returns how many it took,
  // after which there is no current row.
  size_t NextUsualRows(size_t width, std::span<std::string_view> cells,
                       std::span<uint64_t> offsets);
  static constexpr size_t kRunBytes = 4096;

  // The current row without its line end, and the text on either side of the two.
  std::string_view row() const { return row_; }
  std::string_view before() const { return {text_.data(), row_.data()}; }
  std::string_view after() const { return text_.substr(done() ? text_.size() : next_); }

  // Empty after a last row that has none.
  std::string_view line_end() const { return {row_.data() + row_.size(), after().data()}; }

  // Turns cells of the current row into their values, which last until the next call. Those that
  // are not part of the text lie in a Buffer, and a NULL points nowhere.
  absl::Status Decode(std::span<std::string_view> cells);

  // Of all the CSV cells that were decoded.
  uint64_t bare_empty_cells() const { return bare_empty_cells_; }
  uint64_t quoted_empty_cells() const { return quoted_empty_cells_; }

 private:
  // Moves on to the next run in which a cell ends. The end of the text counts as such a place.
  void NextRun();
  template <typename Decoder>
  size_t TakeUsualRows(size_t width, size_t most, std::string_view* cells, uint64_t* offsets,
                       Decoder decode);
  absl::Status DecodeCsv(std::span<std::string_view> cells);
  absl::Status DecodeEscaped(std::span<std::string_view> cells);

  std::string_view text_;
  PaddedText padded_{text_};
  const Dialect& dialect_;
  Scanner scanner_;
  std::span<const uint64_t> cell_ends_;
  // The ends of the cells in a run of the text, from its start, and how many have been used.
  std::array<uint16_t, kRunBytes + 1> places_;
  size_t run_start_ = 0;
  size_t run_end_ = 0;
  size_t place_count_ = 0;
  size_t places_used_ = 0;
  size_t next_ = 0;
  std::string_view row_;
  Buffer unescaped_;
  uint64_t bare_empty_cells_ = 0;
  uint64_t quoted_empty_cells_ = 0;
};

// The values in `text`, which must be one row. A NULL becomes empty text.
absl::StatusOr<std::vector<std::string>> CellsOfRow(std::string_view text, const Dialect& dialect);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_ROW_READER_H_
