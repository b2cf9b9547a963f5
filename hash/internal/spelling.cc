#include "curvesum/hash/internal/spelling.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/hash/internal/hex.h"
#include "curvesum/hash/internal/text_cursor.h"

namespace curvesum::internal {
namespace {

char* RespellBool(std::string_view text, char* out) {
  for (const bool value : {true, false}) {
    const std::string_view word = SpellBool(value);
    const bool same = text.size() == 1
                          ? (text[0] | 0x20) == word[0] || text[0] == (value ? '1' : '0')
                          : absl::EqualsIgnoreCase(text, word);
    if (same) return Append(word, out);
  }
  return nullptr;
}

char* RespellHex(std::string_view text, char* out) {
  if (text.starts_with("\\x") || text.starts_with("0x")) text.remove_prefix(2);
  return DecodeHexPairs(text, out) == text.size() ? out + text.size() / 2 : nullptr;
}

std::string_view Expected(ValueType type) {
  switch (type) {
    case ValueType::kNumber:
      return "a number, such as -10.5 or 1e20 (with an exponent of at most 1000)";
    case ValueType::kBool:
      return "a bool: true, t, 1, false, f or 0";
    case ValueType::kDate:
      return "a date, such as 2026-01-31 (in the years 1 to 9999)";
    case ValueType::kTimestamp:
      return "a timestamp, such as 2026-01-31 09:05:00.12+01:00 (in the years 1 to 9999)";
    case ValueType::kHex:
      return R"(hex: pairs of digits, after an optional \x or 0x)";
    case ValueType::kText:
      break;
  }
  return "of a known type";
}

}  // namespace

char* Respell(ValueType type, std::string_view text, char* out) {
  switch (type) {
    case ValueType::kText:
      return Append(text, out);
    case ValueType::kNumber:
      return RespellNumber(text, out);
    case ValueType::kBool:
      return RespellBool(text, out);
    case ValueType::kDate:
      return RespellDate(text, out);
    case ValueType::kTimestamp:
      return RespellTimestamp(text, out);
    case ValueType::kHex:
      return RespellHex(text, out);
  }
  return nullptr;
}

absl::Status NotOfType(ValueType type, std::string_view text) {
  constexpr size_t kShownBytes = 40;
  return absl::InvalidArgumentError(absl::StrCat("'", text.substr(0, kShownBytes),
                                                 text.size() > kShownBytes ? "..." : "",
                                                 "' is not ", Expected(type)));
}

}  // namespace curvesum::internal
