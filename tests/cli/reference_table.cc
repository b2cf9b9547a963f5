// Tables, one byte at a time.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/hash/record.h"
#include "curvesum/tests/cli/reference.h"

namespace curvesum::cli {
namespace {

struct Cell {
  std::string_view written;
  std::string value;
};

struct Row {
  size_t line = 0;
  std::string_view written;
  std::vector<Cell> cells;
  bool malformed = false;
};

class NaiveParser {
 public:
  NaiveParser(std::string_view text, const InputOptions& options)
      : text_(text), csv_(options.format == Format::kCsv), delimiter_(*options.table.delimiter) {}

  bool done() const { return at_ == text_.size(); }
  std::string_view rest() const { return text_.substr(at_); }

  Row NextRow() {
    Row row = {.line = line_, .written = {}, .cells = {}};
    const size_t start = at_;
    do {
      const size_t cell_start = at_;
      std::string value = csv_ ? CsvValue(row.malformed) : PgTextValue(row.malformed);
      row.cells.push_back({text_.substr(cell_start, at_ - cell_start), std::move(value)});
    } while (Take(delimiter_));
    row.written = text_.substr(start, at_ - start);
    Take('\r');
    Take('\n');
    return row;
  }

 private:
  char Next() {
    const char byte = text_[at_++];
    if (byte == '\n' || (byte == '\r' && (done() || text_[at_] != '\n'))) ++line_;
    return byte;
  }

  bool Take(char wanted) { return !done() && text_[at_] == wanted && Next() == wanted; }

  bool AtCellEnd() const {
    return done() || text_[at_] == delimiter_ || text_[at_] == '\r' || text_[at_] == '\n';
  }

  std::string CsvValue(bool& malformed) {
    std::string value;
    if (Take('"')) {
      bool closed = false;
      while (!done() && !closed) {
        const char byte = Next();
        closed = byte == '"' && !Take('"');
        if (!closed) value += byte;
      }
      malformed |= !closed || !AtCellEnd();
    }
    while (!AtCellEnd()) value += Next();
    return value;
  }

  std::string TakeDigits(std::string_view digits, size_t most) {
    std::string taken;
    while (taken.size() < most && !done() && digits.find(text_[at_]) != std::string_view::npos) {
      taken += Next();
    }
    return taken;
  }

  char Escaped() {
    if (const std::string octal = TakeDigits("01234567", 3); !octal.empty()) {
      return static_cast<char>(std::stoi(octal, nullptr, 8));
    }
    const char letter = Next();
    const std::string hex = letter == 'x' ? TakeDigits("0123456789abcdefABCDEF", 2) : "";
    if (!hex.empty()) return static_cast<char>(std::stoi(hex, nullptr, 16));
    for (const std::string_view pair : {"b\b", "f\f", "n\n", "r\r", "t\t", "v\v"}) {
      if (letter == pair[0]) return pair[1];
    }
    return letter;
  }

  std::string PgTextValue(bool& malformed) {
    std::string value;
    while (!AtCellEnd()) {
      const char byte = Next();
      malformed |= byte == '\\' && done();
      value += byte == '\\' && !done() ? Escaped() : byte;
    }
    return value;
  }

  std::string_view text_;
  bool csv_;
  char delimiter_;
  size_t at_ = 0;
  size_t line_ = 1;
};

Outcome BadLine(size_t line) { return {{}, absl::StrCat("line ", line)}; }

absl::StatusOr<std::string> Encode(const Row& header, const std::vector<bool>& nulls,
                                   const Row& row) {
  Record record;
  for (size_t i = 0; i < nulls.size(); ++i) {
    const std::string& name = header.cells[i].value;
    nulls[i] ? record.AddNull(name) : record.AddText(name, row.cells[i].value);
  }
  return record.Encode();
}

}  // namespace

Outcome ReadTableNaively(std::string_view text, const InputOptions& options) {
  const bool csv = options.format == Format::kCsv;
  const std::string null = options.table.null.value_or(csv ? "" : "\\N");
  const size_t limit = options.max_element_bytes;
  NaiveParser parser(text, options);
  std::optional<Row> header;
  Outcome outcome;
  while (!parser.done()) {
    // The limit also bounds a run of empty lines above the header.
    const size_t gap = std::min(parser.rest().find_first_not_of("\r\n"), parser.rest().size());
    const Row row = parser.NextRow();
    if (!header && gap > limit) return BadLine(row.line);
    if (header && !csv && row.written == "\\.") {
      if (!parser.done()) return BadLine(row.line + 1);
      break;
    }
    if (row.malformed || row.written.size() > limit) return BadLine(row.line);
    if (!header) {
      const bool blank = std::ranges::all_of(row.cells, &std::string::empty, &Cell::value);
      if (row.written.empty() || (options.skip_blank && blank)) continue;
      header = row;
      if (!Encode(row, std::vector<bool>(row.cells.size()), row).ok()) return BadLine(row.line);
      continue;
    }
    const size_t width = header->cells.size();
    if (csv && row.written.empty() && width != 1) continue;
    const bool bare = std::ranges::all_of(row.cells, &std::string_view::empty, &Cell::written);
    if (options.skip_blank && bare) continue;
    if (row.cells.size() != width) return BadLine(row.line);

    std::vector<bool> nulls;
    bool blank = true;
    for (const Cell& cell : row.cells) {
      const bool is_null = cell.written == null && !(csv && cell.written.starts_with('"'));
      nulls.push_back(is_null || (options.table.empty_as_null && cell.value.empty()));
      blank &= is_null || cell.value.empty();
    }
    if (!options.skip_blank || !blank) outcome.elements.push_back(*Encode(*header, nulls, row));
  }
  std::ranges::sort(outcome.elements);
  return outcome;
}

}  // namespace curvesum::cli
