#include "curvesum/record/json_spelling.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "curvesum/base/text.h"
#include "curvesum/record/hex.h"
#include "curvesum/record/spelling.h"

namespace curvesum::record {
namespace {

// The characters that have a short escape, and the letters of those escapes.
constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
constexpr std::string_view kEscapes = "\"\\bfnrt";

bool NeedsEscape(char byte) {
  return byte == '"' || byte == '\\' || static_cast<uint8_t>(byte) < 0x20;
}

// Moves the bytes that stand for themselves in a string to `out`.
void MovePlainRun(std::string_view& text, std::string& out) {
  const size_t size = std::ranges::find_if(text, NeedsEscape) - text.begin();
  out += text.substr(0, size);
  text.remove_prefix(size);
}

void SkipSpace(TextCursor& text) {
  while (text.Take(' ') || text.Take('\n') || text.Take('\t') || text.Take('\r')) {
  }
}

// Takes \uXXXX.
std::optional<char32_t> TakeCodeUnit(std::string_view& text) {
  std::array<char, 2> bytes{};
  if (!text.starts_with("\\u") || DecodeHexPairs(text.substr(2, 4), bytes.data()) != 4)
    return std::nullopt;
  text.remove_prefix(6);
  return static_cast<uint8_t>(bytes[0]) << 8 | static_cast<uint8_t>(bytes[1]);
}

bool TakeCodePoint(std::string_view& text, std::string& out) {
  std::optional<char32_t> code = TakeCodeUnit(text);
  if (!code || *code >> 10 == 0xdc00 >> 10) return false;
  if (*code >> 10 == 0xd800 >> 10) {
    const std::optional<char32_t> low = TakeCodeUnit(text);
    if (!low || *low >> 10 != 0xdc00 >> 10) return false;
    code = 0x10000 + ((*code & 0x3ff) << 10 | (*low & 0x3ff));
  }
  constexpr std::array<char32_t, 3> kLimits = {0x80, 0x800, 0x10000};
  constexpr std::array<uint8_t, 4> kLeads = {0, 0xc0, 0xe0, 0xf0};
  size_t following = std::ranges::upper_bound(kLimits, *code) - kLimits.begin();
  out += static_cast<char>(kLeads[following] | *code >> 6 * following);
  while (following-- > 0) out += static_cast<char>(0x80 | (*code >> 6 * following & 0x3f));
  return true;
}

bool TakeString(TextCursor& cursor, std::string& value) {
  if (!cursor.Take('"')) return false;
  std::string_view text = cursor.rest();
  value.clear();
  for (MovePlainRun(text, value); text.size() >= 2 && text[0] == '\\'; MovePlainRun(text, value)) {
    if (const size_t known = kEscapes.find(text[1]); known != kEscapes.npos || text[1] == '/') {
      value += text[1] == '/' ? '/' : kEscaped[known];
      text.remove_prefix(2);
    } else if (!TakeCodePoint(text, value)) {
      return false;
    }
  }
  cursor = TextCursor(text);
  return cursor.Take('"');
}

// JSON allows fewer forms than the type `number`, which goes on to check the exponent.
std::optional<std::string_view> TakeNumber(TextCursor& text) {
  const char* const start = text.rest().data();
  text.Take('-');
  if (!text.Take('0') && text.TakeDigits().empty()) return std::nullopt;
  if (text.Take('.') && text.TakeDigits().empty()) return std::nullopt;
  if (text.Take('e') || text.Take('E')) {
    text.TakeSign();
    text.TakeDigits();
  }
  return std::string_view(start, text.rest().data());
}

}  // namespace

bool ExponentsFit(std::string_view json, size_t most_bytes) {
  if (json.size() <= most_bytes / kMaxExponent) return true;
  size_t added = 0;
  for (TextCursor text(json); !text.rest().empty();) {
    const std::string_view rest = text.rest();
    size_t next = std::min(rest.find_first_of("\"eE"), rest.size());
    const bool quote = next < rest.size() && rest[next] == '"';
    for (++next; quote && next < rest.size() && rest[next] != '"';)
      next += rest[next] == '\\' ? 2 : 1;
    text = TextCursor(rest.substr(std::min(next + (quote ? 1 : 0), rest.size())));
    if (quote) continue;
    text.TakeSign();
    size_t exponent = 0;
    for (const char digit : text.TakeDigits())
      exponent = std::min<size_t>(10 * exponent + (digit - '0'), kMaxExponent);
    added += exponent;
  }
  return added == 0 || json.size() + added <= most_bytes;
}

// No value ends in one of these bytes, since a string ends in its quote.
void JsonWriter::Separate() {
  if (!out_.empty() && out_.back() != '[' && out_.back() != '{' && out_.back() != ':') out_ += ',';
}

void JsonWriter::Begin(char bracket) {
  Separate();
  open_.push_back({out_.size(), members_.size()});
  out_ += bracket;
}

void JsonWriter::Bare(std::string_view text) {
  Separate();
  out_ += text;
}

void JsonWriter::String(std::string_view text) {
  Bare("\"");
  for (MovePlainRun(text, out_); !text.empty(); MovePlainRun(text, out_)) {
    if (const size_t known = kEscaped.find(text[0]); known != kEscaped.npos) {
      out_ += {'\\', kEscapes[known]};
    } else {
      out_ += "\\u00..";
      EncodeHex(text.substr(0, 1), &out_[out_.size() - 2]);
    }
    text.remove_prefix(1);
  }
  out_ += '"';
}

void JsonWriter::Name(std::string_view name) {
  members_.push_back({std::string(name), out_.size() + (out_.back() == '{' ? 0 : 1)});
  String(name);
  out_ += ':';
}

void JsonWriter::SortMembers(const Container& object) {
  const auto members = std::span(members_).subspan(object.first_member);
  if (std::ranges::is_sorted(members, {}, &Member::name)) return;
  for (size_t i = 0; i < members.size(); ++i)
    members[i].size =
        (i + 1 < members.size() ? members[i + 1].start - 1 : out_.size()) - members[i].start;
  std::ranges::stable_sort(members, {}, &Member::name);
  room_.assign(out_, object.start);
  out_.resize(object.start + 1);
  for (const Member& member : members)
    Bare(std::string_view(room_).substr(member.start - object.start, member.size));
}

void JsonWriter::End() {
  const bool object = InObject();
  if (object) SortMembers(open_.back());
  members_.resize(open_.back().first_member);
  open_.pop_back();
  out_ += object ? '}' : ']';
}

void JsonWriter::Value(ValueType type, std::string_view spelling) {
  const bool number =
      type == ValueType::kNumber || type == ValueType::kFloat32 || type == ValueType::kFloat64;
  if (type == ValueType::kBool || type == ValueType::kJson ||
      (number && absl::ascii_isdigit(spelling.back()))) {
    Bare(spelling);
  } else {
    String(type == ValueType::kHex ? absl::BytesToHexString(spelling) : spelling);
  }
}

bool JsonWriter::TakeName(TextCursor& text) {
  SkipSpace(text);
  if (!TakeString(text, room_)) return false;
  Name(room_);
  SkipSpace(text);
  return text.Take(':');
}

bool JsonWriter::TakeScalar(TextCursor& text) {
  if (text.rest().starts_with('"')) {
    if (!TakeString(text, room_)) return false;
    String(room_);
    return true;
  }
  for (const std::string_view word : {"null", "true", "false"}) {
    if (!text.Take(word)) continue;
    Bare(word);
    return true;
  }
  const std::optional<std::string_view> number = TakeNumber(text);
  const char* const end = number ? RespellNumber(*number, RoomFor(*number, room_)) : nullptr;
  if (end != nullptr) Bare({room_.data(), end});
  return end != nullptr;
}

bool JsonWriter::Parse(std::string_view json, size_t most_bytes) {
  if (!IsUtf8(json) || !ExponentsFit(json, most_bytes)) return false;
  TextCursor text(json);
  const size_t outer = open_.size();
  const auto take_end = [&] {
    SkipSpace(text);
    if (open_.size() == outer || !text.Take(InObject() ? '}' : ']')) return false;
    End();
    return true;
  };
  // Each round takes a value, or the bracket that opens one, and all the brackets that then close.
  while (true) {
    if (open_.size() > outer && InObject() && !TakeName(text)) return false;
    SkipSpace(text);
    if (const bool object = text.Take('{'); object || text.Take('[')) {
      if (open_.size() - outer == kMaxJsonDepth) return false;
      Begin(object ? '{' : '[');
      if (!take_end()) continue;
    } else if (!TakeScalar(text)) {
      return false;
    }
    while (take_end()) {
    }
    if (open_.size() == outer) return text.rest().empty();
    if (!text.Take(',')) return false;
  }
}

}  // namespace curvesum::record
