#include "curvesum/input/formats/delimited/head.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/status.h"

namespace curvesum::input {
namespace {

constexpr std::string_view kUsualDelimiters = ",;\t|";
constexpr std::string_view kSepPrefix = "sep=";

std::string Show(std::string_view delimiters) {
  return absl::StrJoin(delimiters, " and ", [](std::string* out, char delimiter) {
    absl::StrAppend(out, "'", delimiter == '\t' ? "\\t" : std::string(1, delimiter), "'");
  });
}

// The first row of a CSV text in which any of the usual delimiters may end a cell.
struct DatasetInfo {
  size_t size = 0;  // Without the line end.
  std::string delimiters = {};
};

DatasetInfo SurveyRow(std::string_view text, const Dialect& dialect) {
  DatasetInfo row;
  bool quoted = false;
  bool may_open = true;
  for (; row.size < text.size(); ++row.size) {
    const char byte = text[row.size];
    if (quoted && byte == dialect.escape && row.size + 1 < text.size()) {
      ++row.size;
    } else if (byte == '"' && (quoted || may_open)) {
      quoted = !quoted;
      may_open = true;
    } else if (!quoted) {
      if (absl::StrContains(dialect.line_ends(), byte)) break;
      may_open = absl::StrContains(kUsualDelimiters, byte);
      if (may_open && !absl::StrContains(row.delimiters, byte)) row.delimiters += byte;
    }
  }
  return row;
}

class HeadReader {
 public:
  HeadReader(PeekStream& stream, const InputOptions& options, size_t step)
      : stream_(stream), options_(options), step_(step) {
    head_.dialect.format = options.format;
    head_.dialect.only_escapes_of_copy = options.format == Format::kPgText && !options.narrow;
    if (options.escape != '"') head_.dialect.escape = options.escape;
  }

  absl::StatusOr<TableHead> Read() && {
    const bool csv = options_.format == Format::kCsv;
    delimiter_ = csv ? options_.delimiter : options_.delimiter.value_or('\t');
    absl::Status status = csv ? TakeSepLine() : absl::OkStatus();
    if (status.ok()) status = SkipLines();
    if (status.ok()) status = delimiter_ ? absl::OkStatus() : FindDelimiter();
    head_.dialect.delimiter = delimiter_.value_or(',');
    if (status.ok()) status = ReadNames();
    if (status.ok() && !delimiter_) status = RefuseTitle();
    if (!status.ok()) return status;
    if (head_.dialect.escape == head_.dialect.delimiter)
      return absl::InvalidArgumentError("--escape names the separator");
    head_.dialect.null = options_.null;
    if (options_.null.empty()) head_.dialect.null = {csv ? "" : "\\N"};
    return std::move(head_);
  }

 private:
  // A row that lies ahead in the stream.
  struct Ahead {
    uint64_t line;
    size_t offset;
    std::string_view text;  // With its line end. Empty if there is no row.
  };

  // Looks at the next row that is not an empty line. `measure` gives the length of
  // the first row of a text, without its line end.
  template <typename Measure>
  absl::StatusOr<Ahead> Look(Measure measure) {
    const size_t limit = options_.max_element_bytes;
    // Enough for as many empty lines as a row has bytes, that row, and its line end.
    for (size_t size = step_;; size = std::min(2 * size, 2 * limit + 3)) {
      const absl::StatusOr<std::string_view> seen = stream_.Peek(size);
      if (!seen.ok()) return seen.status();
      const size_t start =
          std::min(seen->find_first_not_of(head_.dialect.line_ends()), seen->size());
      if (start > limit) return AtLine(head_.lines + 1, TooLong(options_));
      const uint64_t line = head_.lines + head_.dialect.CountLines(seen->substr(0, start)) + 1;
      const std::string_view rest = seen->substr(start);
      const size_t length = rest.empty() ? 0 : measure(rest);
      if (length > limit) return AtLine(line, TooLong(options_));
      if (length + 2 <= rest.size() || seen->size() < size) {
        return Ahead{line, start,
                     rest.substr(0, length + (rest.substr(length, 2) == "\r\n" ? 2 : 1))};
      }
    }
  }

  absl::StatusOr<Ahead> LookWithAnyDelimiter() {
    return Look([this](std::string_view text) { return SurveyRow(text, head_.dialect).size; });
  }

  void Take(const Ahead& row) {
    stream_.Skip(row.offset + row.text.size());
    head_.lines = row.line - 1 + head_.dialect.CountLines(row.text);
  }

  absl::Status TakeSepLine() {
    constexpr size_t kLength = kSepPrefix.size() + 1;
    const absl::StatusOr<std::string_view> seen = stream_.Peek(kLength + 1);
    if (!seen.ok()) return seen.status();
    const std::string_view line = seen->substr(0, seen->find_first_of(head_.dialect.line_ends()));
    if (line.size() != kLength || !line.starts_with(kSepPrefix)) return absl::OkStatus();
    const char named = line.back();
    if (!ValidateOptions({.format = Format::kCsv, .delimiter = named}).ok()) {
      return absl::OkStatus();
    }
    if (options_.no_header && delimiter_ && options_.skip_rows == 0) {
      CURVESUM_ASSIGN_OR_RETURN(head_.sep_line_is_data, FirstRowFitsTheNext());
      if (head_.sep_line_is_data) return absl::OkStatus();
    }
    if (delimiter_.value_or(named) != named && options_.skip_rows == 0) {
      return AtLine(1, absl::InvalidArgumentError(absl::StrCat(
                           "it names the separator ", Show({&named, 1}),
                           "; leave out --delimiter, or pass --skip-rows 1 to overrule it")));
    }
    delimiter_ = delimiter_.value_or(named);
    lines_to_skip_ = std::max<uint64_t>(lines_to_skip_, 1);
    return absl::OkStatus();
  }

  // Whether the first row has as many cells as the next, or there is no other.
  absl::StatusOr<bool> FirstRowFitsTheNext() {
    const Dialect dialect = {.delimiter = *delimiter_, .escape = head_.dialect.escape};
    bool fits = true;
    const auto measure_both = [&](std::string_view text) {
      RowReader reader(text, dialect);
      const size_t first = reader.Next({});
      while (!reader.done()) {
        const size_t next = reader.Next({});
        if (reader.row().empty()) continue;
        fits = next == first;
        return reader.before().size() + reader.row().size();
      }
      return text.size();
    };
    CURVESUM_RETURN_IF_ERROR(Look(measure_both).status());
    return fits;
  }

  // Quotes count for nothing here: a stray one in a title must not swallow rows.
  absl::Status SkipLines() {
    while (head_.lines < lines_to_skip_) {
      absl::StatusOr<std::string_view> seen = stream_.Peek(2);
      if (!seen.ok() || seen->empty()) return seen.status();
      const size_t end = seen->find_first_of(head_.dialect.line_ends());
      if (end == 0) ++head_.lines;
      stream_.Skip(end == 0 ? (seen->starts_with("\r\n") ? 2 : 1) : std::min(end, seen->size()));
      if (end == std::string_view::npos) seen = stream_.Peek(step_);
      if (!seen.ok()) return seen.status();
    }
    return absl::OkStatus();
  }

  // Leaves delimiter_ unset if the header has none.
  absl::Status FindDelimiter() {
    if (options_.no_header) {
      return absl::InvalidArgumentError(
          "with --no-header there is no header to show the separator; pass --delimiter");
    }
    const absl::StatusOr<Ahead> header = LookWithAnyDelimiter();
    if (!header.ok()) return header.status();
    const std::string found = SurveyRow(header->text, head_.dialect).delimiters;
    if (found.size() == 1) delimiter_ = found[0];
    if (found.size() <= 1) return absl::OkStatus();
    return AtLine(header->line, absl::InvalidArgumentError(absl::StrCat(
                                    "the header has ", Show(found),
                                    "; name the separator with --delimiter, or if this line is a "
                                    "title, pass --skip-rows ",
                                    header->line)));
  }

  absl::Status RefuseTitle() {
    const absl::StatusOr<Ahead> row = LookWithAnyDelimiter();
    if (!row.ok()) return row.status();
    const std::string found = SurveyRow(row->text, head_.dialect).delimiters;
    if (found.empty()) return absl::OkStatus();
    return AtLine(head_.names_line,
                  absl::InvalidArgumentError(absl::StrCat(
                      "the header has no separator, but line ", row->line, " has ", Show(found),
                      "; if this line is a title, pass --skip-rows ", row->line - 1,
                      ", and if the table has one column, pass --delimiter")));
  }

  absl::Status ReadNames() {
    const bool header = !options_.no_header;
    const bool pgtext = options_.format == Format::kPgText;
    size_t count = 0;
    bool is_end_marker = false;
    std::string line_end;
    const auto measure = [&](std::string_view text) {
      RowReader reader(text, head_.dialect);
      count = reader.Next({});
      is_end_marker = pgtext && reader.row() == kEndMarker;
      line_end = reader.line_end();
      return reader.row().size();
    };
    while (head_.names.empty()) {
      const absl::StatusOr<Ahead> row = Look(measure);
      if (!row.ok()) return row.status();
      head_.names_line = row->line;
      if (pgtext && !header && row->offset > 0) {  // The empty lines above are rows too.
        CURVESUM_ASSIGN_OR_RETURN(const std::string_view above, stream_.Peek(1));
        line_end = above.substr(0, above.starts_with("\r\n") ? 2 : 1);
      }
      if (pgtext || options_.one_line_end) head_.dialect.line_end = line_end;
      if (row->text.empty() || is_end_marker) {
        // With no header, nothing but empty lines makes a table of one column.
        if (!header && row->offset > 0) {
          head_.names = {"1"};
        } else {
          Take({row->line, row->offset, {}});
        }
        break;
      }
      if (count > kMaxColumns) {
        return AtLine(row->line, absl::InvalidArgumentError(absl::StrCat(
                                     count, " columns are over the limit of ", kMaxColumns,
                                     "; check --format and --delimiter")));
      }
      absl::StatusOr<std::vector<std::string>> cells = CellsOfRow(row->text, head_.dialect);
      if (!cells.ok()) return AtLine(row->line, cells.status());
      const bool blank = options_.skip_blank && std::ranges::all_of(*cells, &std::string::empty);
      if (header || blank) Take(*row);
      if (!blank) head_.names = *std::move(cells);
    }
    for (size_t i = 0; !header && i < head_.names.size(); ++i) head_.names[i] = absl::StrCat(i + 1);
    return absl::OkStatus();
  }

  PeekStream& stream_;
  const InputOptions& options_;
  size_t step_;
  uint64_t lines_to_skip_ = options_.skip_rows;
  std::optional<char> delimiter_;
  TableHead head_;
};

}  // namespace

absl::StatusOr<TableHead> ReadHead(PeekStream& stream, const InputOptions& options, size_t step) {
  return HeadReader(stream, options, step).Read();
}

}  // namespace curvesum::input
