#include "curvesum/table/json_parts.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "curvesum/record/hex.h"
#include "curvesum/record/json_writer.h"

namespace curvesum::table {
namespace {

size_t SizeOfString(std::string_view json) {
  size_t at = 1;
  while (json[at] != '"') at += json[at] == '\\' ? 2 : 1;
  return at + 1;
}

class PartWalker {
 public:
  PartWalker(std::string_view json, const PartSpeller& speller, std::string& room)
      : rest_(json), speller_(speller), writer_(room) {}

  std::string_view spelling() const { return writer_.spelling(); }

  void Write(const OwnType& type) {
    if (type.is_list() && absl::ConsumePrefix(&rest_, "[")) {
      const OwnType& item = type.parts[0];
      const bool flat = item.type != ValueType::kJson || item.is_struct();
      for (writer_.BeginArray(); HasMore("]");) Write(flat && rest_[0] == '[' ? type : item);
    } else if ((type.is_struct() || type.is_map()) && absl::ConsumePrefix(&rest_, "{")) {
      for (writer_.BeginObject(); HasMore("}");) WriteMember(type);
    } else {
      WriteInnermost(type);
    }
  }

 private:
  bool HasMore(std::string_view end) {
    absl::ConsumePrefix(&rest_, ",");
    if (!absl::ConsumePrefix(&rest_, end)) return true;
    writer_.End();
    return false;
  }

  void WriteMember(const OwnType& type) {
    const std::string_view name = TakeJsonString(rest_, text_);
    rest_.remove_prefix(1);
    if (type.is_map()) {
      writer_.Name(speller_(type.parts[0], name).value_or(name));
      return Write(type.parts[1]);
    }
    writer_.Name(name);
    const auto part = std::ranges::find(type.parts, name, &OwnType::name);
    if (part != type.parts.end()) return Write(*part);
    writer_.Value(ValueType::kJson, TakeJsonValue(rest_));
  }

  void WriteInnermost(const OwnType& type) {
    const std::string_view value = TakeJsonValue(rest_);
    const bool quoted = value[0] == '"';
    // A string is no number, and a number nothing else.
    const bool fits =
        type.type == ValueType::kNumber
            ? value[0] == '-' || absl::ascii_isdigit(value[0])
            : quoted && type.type != ValueType::kBool && type.type != ValueType::kJson;
    std::optional<std::string_view> spelling;
    if (std::string_view copy = value; fits)
      spelling = speller_(type, quoted ? TakeJsonString(copy, text_) : value);
    writer_.Value(spelling ? type.type : ValueType::kJson, spelling.value_or(value));
  }

  std::string_view rest_;
  const PartSpeller& speller_;
  record::JsonWriter writer_;
  std::string text_;
};

}  // namespace

std::string_view TakeJsonValue(std::string_view& json) {
  size_t at = 0;
  for (int depth = 0; at < json.size();) {
    const char byte = json[at];
    if (depth == 0 && (byte == ',' || byte == ']' || byte == '}')) break;
    if (byte == '[' || byte == '{') ++depth;
    if (byte == ']' || byte == '}') --depth;
    at += byte == '"' ? SizeOfString(json.substr(at)) : 1;
  }
  const std::string_view value = json.substr(0, at);
  json.remove_prefix(at);
  return value;
}

std::string_view TakeJsonString(std::string_view& json, std::string& room) {
  const std::string_view text = json.substr(1, SizeOfString(json) - 2);
  json.remove_prefix(text.size() + 2);
  if (text.find('\\') == std::string_view::npos) return text;
  room.clear();
  // A spelling has only these escapes, and \u00xx.
  constexpr std::string_view kLetters = "\"\\bfnrt";
  for (size_t at = 0; at < text.size(); ++at) {
    room += text[at];
    if (text[at] != '\\') continue;
    if (text[++at] == 'u') {
      record::DecodeHexPairs(text.substr(at + 3, 2), &room.back());
      at += 4;
    } else {
      room.back() = "\"\\\b\f\n\r\t"[kLetters.find(text[at])];
    }
  }
  return room;
}

std::string_view WithPartsRespelled(const OwnType& type, std::string_view json,
                                    const PartSpeller& speller, std::string& room) {
  PartWalker walker(json, speller, room);
  walker.Write(type);
  return walker.spelling();
}

}  // namespace curvesum::table
