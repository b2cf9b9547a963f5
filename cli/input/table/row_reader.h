#ifndef CURVESUM_CLI_INPUT_TABLE_ROW_READER_H_
#define CURVESUM_CLI_INPUT_TABLE_ROW_READER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/cli/input/buffer.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/table/scanner.h"

namespace curvesum::cli {

// How one file writes its cells.
struct Dialect {
  Format format = Format::kCsv;
  char delimiter = ',';
  std::optional<std::string> null = {};  // The bare text that stands for NULL.
};

// A decoded cell is NULL if it points nowhere.
inline bool IsNull(std::string_view cell) { return cell.data() == nullptr; }

// Cuts text into rows and cells. The last row needs no line end.
class RowReader {
 public:
  // Both arguments must outlive the reader.
  RowReader(std::string_view text, const Dialect& dialect);

  bool done() const { return next_ >= text_.size(); }

  // Moves to the next row and returns its number of cells, of which it stores as many as fit, as
  // they stand in the text. An empty line, or an empty text, has one cell.
  size_t Next(std::span<std::string_view> cells);

  // The current row without its line end, and the text on either side of the two.
  std::string_view row() const { return row_; }
  std::string_view before() const { return {text_.data(), row_.data()}; }
  std::string_view after() const { return text_.substr(done() ? text_.size() : next_); }

  // Turns cells of the current row into their values, which last until the next call. Those that
  // are not part of the text lie in a Buffer.
  absl::Status Decode(std::span<std::string_view> cells);

  // Of all the CSV cells that were decoded.
  uint64_t bare_empty_cells() const { return bare_empty_cells_; }
  uint64_t quoted_empty_cells() const { return quoted_empty_cells_; }

 private:
  absl::Status DecodeCsv(std::span<std::string_view> cells);
  absl::Status DecodePgText(std::span<std::string_view> cells);

  std::string_view text_;
  const Dialect& dialect_;
  Scanner scanner_;
  size_t window_ = 0;
  uint64_t cell_ends_;  // Those of the window that lie ahead.
  size_t next_ = 0;
  std::string_view row_;
  Buffer unescaped_;
  uint64_t bare_empty_cells_ = 0;
  uint64_t quoted_empty_cells_ = 0;
};

// The values in `text`, which must be one row. A NULL becomes empty text.
absl::StatusOr<std::vector<std::string>> CellsOfRow(std::string_view text, const Dialect& dialect);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_TABLE_ROW_READER_H_
