#include "curvesum/cli/input/table/row_reader.h"

#include <bit>

#include "absl/strings/str_cat.h"
#include "curvesum/hash/internal/hex.h"

namespace curvesum::cli {
namespace {

enum class Fault : uint8_t { kNone, kUnclosedQuote, kTextAfterQuote, kLoneBackslash };

absl::Status Explain(Fault fault, size_t cell) {
  std::string_view problem = "ends in a backslash that escapes nothing; was the file cut short?";
  if (fault == Fault::kUnclosedQuote) {
    problem =
        "opens a quote that is never closed; the file was cut short, or is not --format csv "
        "(--format pgtext has no quoting)";
  } else if (fault == Fault::kTextAfterQuote) {
    problem =
        "has text after its closing quote; a quote inside quotes must be doubled, and --delimiter "
        "must be the file's";
  }
  return absl::InvalidArgumentError(absl::StrCat("cell ", cell + 1, " ", problem));
}

// Each of these replaces `cell` with its value. If that is no part of the cell, it is written at
// `out`, which moves on.

Fault Unquote(std::string_view& cell, char*& out) {
  std::string_view rest = cell.substr(1);
  char* const start = out;
  while (true) {
    const size_t quote = rest.find('"');
    if (quote == std::string_view::npos) return Fault::kUnclosedQuote;
    if (quote + 1 == rest.size()) break;
    if (rest[quote + 1] != '"') return Fault::kTextAfterQuote;
    out += rest.copy(out, quote + 1);
    rest.remove_prefix(quote + 2);
  }
  rest.remove_suffix(1);
  if (out != start) out += rest.copy(out, rest.size());
  cell = out == start ? rest : std::string_view(start, out);
  return Fault::kNone;
}

// Takes up to `most` digits of `base` off `text`. Returns their value, or -1 if there is none.
int TakeDigits(std::string_view& text, int base, int most) {
  int value = -1;
  for (; most > 0 && !text.empty() && internal::HexDigitValue(text[0]) < base; --most) {
    value = (value < 0 ? 0 : value * base) + internal::HexDigitValue(text[0]);
    text.remove_prefix(1);
  }
  return value;
}

// Takes what follows a backslash off `text`, which must not be empty.
char TakeEscape(std::string_view& text) {
  if (const int octal = TakeDigits(text, 8, 3); octal >= 0) return static_cast<char>(octal);
  const char letter = text[0];
  text.remove_prefix(1);
  if (const int hex = letter == 'x' ? TakeDigits(text, 16, 2) : -1; hex >= 0) {
    return static_cast<char>(hex);
  }
  const size_t control = std::string_view("bfnrtv").find(letter);
  return control == std::string_view::npos ? letter : "\b\f\n\r\t\v"[control];
}

Fault Unescape(std::string_view& cell, char*& out) {
  std::string_view rest = cell;
  char* const start = out;
  for (size_t at = rest.find('\\'); at != std::string_view::npos; at = rest.find('\\')) {
    out += rest.copy(out, at);
    rest.remove_prefix(at + 1);
    if (rest.empty()) return Fault::kLoneBackslash;
    *out++ = TakeEscape(rest);
  }
  if (out == start) return Fault::kNone;
  out += rest.copy(out, rest.size());
  cell = {start, out};
  return Fault::kNone;
}

}  // namespace

RowReader::RowReader(std::string_view text, const Dialect& dialect)
    : text_(text),
      dialect_(dialect),
      scanner_(dialect.format, dialect.delimiter),
      cell_ends_(scanner_.Next(text, 0).cell_ends) {}

size_t RowReader::Next(std::span<std::string_view> cells) {
  // Copies, which the stores to `cells` cannot alias.
  const std::string_view text = text_;
  const char delimiter = dialect_.delimiter;
  uint64_t ends = cell_ends_;
  size_t window = window_;

  size_t start = next_;
  for (size_t count = 0;;) {
    while (ends == 0 && window + kMaskBytes < text.size()) {
      window += kMaskBytes;
      ends = scanner_.Next(text, window).cell_ends;
    }
    const size_t end = ends == 0 ? text.size() : window + std::countr_zero(ends);
    ends &= ends - 1;
    if (count < cells.size()) cells[count] = {text.data() + start, end - start};
    ++count;
    start = end + 1;
    if (end < text.size() && text[end] == delimiter) continue;

    row_ = {text.data() + next_, end - next_};
    next_ = start + (start < text.size() && text[end] == '\r' && text[start] == '\n' ? 1 : 0);
    cell_ends_ = ends;
    window_ = window;
    return count;
  }
}

absl::Status RowReader::Decode(std::span<std::string_view> cells) {
  if (!unescaped_.Reserve(row_.size())) return absl::ResourceExhaustedError("out of memory");
  return dialect_.format == Format::kCsv ? DecodeCsv(cells) : DecodePgText(cells);
}

absl::Status RowReader::DecodeCsv(std::span<std::string_view> cells) {
  const std::optional<std::string_view> null = dialect_.null;
  char* out = unescaped_.data();
  for (std::string_view& cell : cells) {
    if (cell.starts_with('"')) {
      const Fault fault = Unquote(cell, out);
      if (fault != Fault::kNone) return Explain(fault, &cell - cells.data());
      if (cell.empty()) ++quoted_empty_cells_;
    } else {
      if (cell.empty()) ++bare_empty_cells_;
      if (cell == null) cell = {};
    }
  }
  return absl::OkStatus();
}

absl::Status RowReader::DecodePgText(std::span<std::string_view> cells) {
  const std::optional<std::string_view> null = dialect_.null;
  const bool escapes = row_.find('\\') != std::string_view::npos;
  char* out = unescaped_.data();
  for (std::string_view& cell : cells) {
    if (cell == null) {
      cell = {};
    } else if (const Fault fault = escapes ? Unescape(cell, out) : Fault::kNone;
               fault != Fault::kNone) {
      return Explain(fault, &cell - cells.data());
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> CellsOfRow(std::string_view text, const Dialect& dialect) {
  std::vector<std::string_view> cells(RowReader(text, dialect).Next({}));
  RowReader reader(text, dialect);
  reader.Next(cells);
  if (!reader.done()) return absl::InvalidArgumentError("more than one row");
  if (absl::Status status = reader.Decode(cells); !status.ok()) return status;
  return std::vector<std::string>(cells.begin(), cells.end());
}

}  // namespace curvesum::cli
