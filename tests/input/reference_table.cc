// Tables, one byte at a time.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/hash/record.h"
#include "curvesum/tests/input/reference.h"

namespace curvesum::input {
namespace {

struct Cell {
  std::string_view written;
  std::string value;
};

struct Row {
  size_t line = 0;
  std::string_view written;
  std::vector<Cell> cells;
  std::string_view end = {};
  bool malformed = false;
};

class NaiveParser {
 public:
  NaiveParser(std::string_view text, const InputOptions& options)
      : text_(text),
        csv_(options.format == Format::kCsv),
        mysql_(options.format == Format::kMysqlText),

        delimiter_(*options.delimiter),
        escape_(options.escape) {}

  bool done() const { return at_ == text_.size(); }
  std::string_view rest() const { return text_.substr(at_); }

  Row NextRow() {
    Row row = {.line = line_, .written = {}, .cells = {}};
    const size_t start = at_;
    do {
      const size_t cell_start = at_;
      std::string value = csv_ ? CsvValue(row.malformed) : EscapedValue(row.malformed);
      row.cells.push_back({text_.substr(cell_start, at_ - cell_start), std::move(value)});
    } while (Take(delimiter_));
    row.written = text_.substr(start, at_ - start);
    const size_t end = at_;
    if (!mysql_) Take('\r');
    Take('\n');
    row.end = text_.substr(end, at_ - end);
    return row;
  }

 private:
  char Next() {
    const char byte = text_[at_++];
    if (byte == '\n' || (byte == '\r' && !mysql_ && (done() || text_[at_] != '\n'))) ++line_;
    return byte;
  }

  bool Take(char wanted) { return !done() && text_[at_] == wanted && Next() == wanted; }

  bool AtCellEnd() const {
    return done() || text_[at_] == delimiter_ || (text_[at_] == '\r' && !mysql_) ||
           text_[at_] == '\n';
  }

  std::string CsvValue(bool& malformed) {
    std::string value;
    if (Take('"')) {
      bool closed = false;
      while (!done() && !closed) {
        const char byte = Next();
        if (byte == escape_ && (Take('"') || Take(byte))) {
          value += text_[at_ - 1];
          continue;
        }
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

  char MysqlEscaped() {
    const char letter = Next();
    for (const std::string_view pair : {"b\b", "n\n", "r\r", "t\t", "Z\x1a"}) {
      if (letter == pair[0]) return pair[1];
    }
    return letter == '0' ? '\0' : letter;
  }

  char Escaped() {
    if (mysql_) return MysqlEscaped();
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

  std::string EscapedValue(bool& malformed) {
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
  bool mysql_;

  char delimiter_;
  std::optional<char> escape_;
  size_t at_ = 0;
  size_t line_ = 1;
};

Outcome BadLine(size_t line) { return {{}, absl::StrCat("line ", line)}; }

bool HasEscapeThatCopyLacks(std::string_view written, char delimiter) {
  const std::string known = std::string("\\bfnrtv") + delimiter;
  for (size_t i = 0; i + 1 < written.size(); ++i) {
    if (written[i] == '\\' && known.find(written[++i]) == std::string::npos) return true;
  }
  return false;
}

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
  const bool pgtext = options.format == Format::kPgText;
  std::vector<std::string> null = options.null;
  if (null.empty()) null = {csv ? "" : "\\N"};
  const size_t limit = options.max_element_bytes;
  NaiveParser parser(text, options);
  std::optional<Row> header;
  Outcome outcome;
  while (!parser.done()) {
    // The limit also bounds a run of empty lines above the header.
    const size_t gap = std::min(parser.rest().find_first_not_of(csv || pgtext ? "\r\n" : "\n"),
                                parser.rest().size());
    const Row row = parser.NextRow();
    if (!header && gap > limit) return BadLine(row.line);
    if (pgtext && row.written == "\\." && (header || row.written.size() <= limit)) {
      while (!parser.done()) {
        if (const Row after = parser.NextRow(); !after.written.empty()) return BadLine(after.line);
      }
      break;
    }
    if (row.malformed || row.written.size() > limit) return BadLine(row.line);
    const auto is_foreign = [&](const Cell& cell) {
      return (!header || std::ranges::count(null, cell.written) == 0) &&
             HasEscapeThatCopyLacks(cell.written, *options.delimiter);
    };
    if (pgtext && !options.narrow && std::ranges::any_of(row.cells, is_foreign))
      return BadLine(row.line);
    if (!header) {
      const bool blank = std::ranges::all_of(row.cells, &std::string::empty, &Cell::value);
      if (row.written.empty() || (options.skip_blank && blank)) continue;
      header = row;
      if (!Encode(row, std::vector<bool>(row.cells.size()), row).ok()) return BadLine(row.line);
      continue;
    }
    if (pgtext && !row.end.empty() && row.end != header->end) return BadLine(row.line);
    const size_t width = header->cells.size();
    if (csv && row.written.empty() && width != 1) continue;
    const bool bare = std::ranges::all_of(row.cells, &std::string_view::empty, &Cell::written);
    if (options.skip_blank && bare) continue;
    if (row.cells.size() != width) return BadLine(row.line);

    std::vector<bool> nulls;
    bool blank = true;
    for (const Cell& cell : row.cells) {
      const bool is_null =
          std::ranges::count(null, cell.written) != 0 && !(csv && cell.written.starts_with('"'));
      nulls.push_back(is_null || (options.empty_as_null && cell.value.empty()));
      blank &= is_null || cell.value.empty();
    }
    if (!options.skip_blank || !blank) outcome.Add(row.line, *Encode(*header, nulls, row));
  }
  return outcome;
}

}  // namespace curvesum::input
