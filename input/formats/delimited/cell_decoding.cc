#include "curvesum/input/formats/delimited/cell_decoding.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "curvesum/base/text_vector.h"
#include "curvesum/input/text/byte_mask.h"
#include "curvesum/record/hex.h"

namespace curvesum::input {
namespace {

// Takes up to `most` digits of `base` off `text`. Returns their value, or -1 if there is none.
int TakeDigits(std::string_view& text, int base, int most) {
  int value = -1;
  for (; most > 0 && !text.empty() && record::HexDigitValue(text[0]) < base; --most) {
    value = (value < 0 ? 0 : value * base) + record::HexDigitValue(text[0]);
    text.remove_prefix(1);
  }
  return value;
}

// These two take what follows a backslash off `text`, which must not be empty.

char TakeMysqlEscape(std::string_view& text) {
  const char letter = text[0];
  text.remove_prefix(1);
  const size_t control = std::string_view("0bnrtZ").find(letter);
  return control == std::string_view::npos ? letter : "\0\b\n\r\t\x1a"[control];
}

char TakePgEscape(std::string_view& text) {
  if (const int octal = TakeDigits(text, 8, 3); octal >= 0) return static_cast<char>(octal);
  const char letter = text[0];
  text.remove_prefix(1);
  if (const int hex = letter == 'x' ? TakeDigits(text, 16, 2) : -1; hex >= 0) {
    return static_cast<char>(hex);
  }
  const size_t control = std::string_view("bfnrtv").find(letter);
  return control == std::string_view::npos ? letter : "\b\f\n\r\t\v"[control];
}

// COPY escapes only the backslash, the delimiter and six control characters, each by its letter.
bool IsWrittenByCopy(char escaped, char delimiter) {
  return escaped == delimiter ||
         std::string_view("\\bfnrtv").find(escaped) != std::string_view::npos;
}

// Leaves out byte i if bit i of `dropped` is set. It may scribble on one byte after the copy.
char* CopyEightBytes(const char* text, uint32_t dropped, char* out) {
  // Where each byte goes, and then the end. The next byte overwrites one that is dropped.
  static constexpr auto kPlaces = [] {
    std::array<std::array<uint8_t, 9>, 256> places = {};
    for (size_t mask = 0; mask < places.size(); ++mask) {
      for (size_t i = 0; i < 8; ++i) places[mask][i + 1] = places[mask][i] + (~mask >> i & 1);
    }
    return places;
  }();
  const std::array<uint8_t, 9>& places = kPlaces[dropped];
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) out[places[i]] = text[i];
  return out + places[8];
}

}  // namespace

absl::Status Explain(Fault fault, size_t cell) {
  std::string_view problem = "ends in a backslash that escapes nothing; was the file cut short?";
  if (fault == Fault::kUnclosedQuote) {
    problem =
        "opens a quote that is never closed; the file was cut short, or is not --format csv "
        "(--format pgtext has no quoting)";
  } else if (fault == Fault::kForeignEscape) {
    problem =
        "has an escape that COPY never writes, so as pgtext different cells could match; if MySQL "
        "wrote the file pass --format mysqltext, and if a backslash is plain text --format csv";
  } else if (fault == Fault::kTextAfterQuote) {
    problem =
        "has text after its closing quote; a quote inside quotes must be doubled, and --delimiter "
        "must be the file's; if a backslash goes before it, as Spark writes, pass --escape '\\'";
  }
  return absl::InvalidArgumentError(absl::StrCat("cell ", cell + 1, " ", problem));
}

// Every other quote, from the first after the opening one, is dropped. It must have a quote after
// it, or else close the cell. JSON has a quote every few bytes, so no branch depends on one.
Fault UnquoteWithQuotes(std::string_view& cell, char*& out, const PaddedText& padded) {
  const std::string_view rest = cell.substr(1);
  char* next = out;
  uint32_t after_dropped = 0;
  for (size_t at = 0; at < rest.size(); at += sizeof(TextVector)) {
    const char* const text = padded.From(&rest[at]);
    const size_t count = std::min(rest.size() - at, sizeof(TextVector));
    const uint32_t quotes = TopBits(LoadText(text) == '"') & ((1U << count) - 1);
    if ((quotes | after_dropped) == 0) {
      std::memcpy(next, text, sizeof(TextVector));
      next += sizeof(TextVector);
      continue;
    }
    const uint32_t dropped = quotes & (RunningParity(quotes) ^ (0 - after_dropped));
    const uint32_t must_be_quotes = dropped << 1 | after_dropped;
    if ((must_be_quotes & ~quotes & ((1U << count) - 1)) != 0) return Fault::kTextAfterQuote;
    after_dropped = must_be_quotes >> count;
    next = CopyEightBytes(text, dropped & 0xff, next);
    next = CopyEightBytes(text + 8, dropped >> 8, next);
  }
  if (after_dropped == 0) return Fault::kUnclosedQuote;
  cell = {out, next - (0 - rest.size()) % sizeof(TextVector)};
  out += cell.size();
  return Fault::kNone;
}

Fault UnquoteWithEscapes(std::string_view& cell, char*& out, char escape) {
  char* const start = out;
  for (size_t i = 1; i < cell.size(); ++i) {
    const bool last = i + 1 == cell.size();
    if (cell[i] == '"' && last) {
      cell = {start, out};
      return Fault::kNone;
    }
    if (cell[i] == '"' && cell[i + 1] != '"') return Fault::kTextAfterQuote;
    if (cell[i] == '"' ||
        (cell[i] == escape && !last && (cell[i + 1] == '"' || cell[i + 1] == escape)))
      ++i;
    *out++ = cell[i];
  }
  return Fault::kUnclosedQuote;
}

Fault Unescape(std::string_view& cell, char*& out, const Dialect& dialect) {
  const bool pgtext = dialect.format == Format::kPgText;
  std::string_view rest = cell;
  char* const start = out;
  for (size_t at = rest.find('\\'); at != std::string_view::npos; at = rest.find('\\')) {
    out += rest.copy(out, at);
    rest.remove_prefix(at + 1);
    if (rest.empty()) return Fault::kLoneBackslash;
    if (dialect.only_escapes_of_copy && !IsWrittenByCopy(rest[0], dialect.delimiter))
      return Fault::kForeignEscape;
    *out++ = pgtext ? TakePgEscape(rest) : TakeMysqlEscape(rest);
  }
  if (out == start) return Fault::kNone;
  out += rest.copy(out, rest.size());
  cell = {start, out};
  return Fault::kNone;
}

}  // namespace curvesum::input
