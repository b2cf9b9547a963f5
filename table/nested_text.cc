#include "curvesum/table/nested_text.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/match.h"
#include "curvesum/record/json_parser.h"
#include "curvesum/record/json_writer.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::table {
namespace {

using record::TextCursor;

struct Item {
  std::string_view text = {};
  bool quoted = false;
};

// Takes what follows an opening quote. A backslash escapes, and so may a second quote.
std::optional<Item> TakeQuoted(TextCursor& cursor, char quote, bool doubled, std::string& room) {
  room.clear();
  const std::string_view rest = cursor.rest();
  for (size_t at = 0; at < rest.size(); ++at) {
    if (rest[at] == quote && !(doubled && at + 1 < rest.size() && rest[at + 1] == quote)) {
      cursor = TextCursor(rest.substr(at + 1));
      return Item{room, true};
    }
    if ((rest[at] == quote || rest[at] == '\\') && ++at == rest.size()) break;
    room += rest[at];
  }
  return std::nullopt;
}

template <typename IsEnd>
Item TakeUnquoted(TextCursor& cursor, IsEnd is_end) {
  const std::string_view rest = cursor.rest();
  const size_t size = std::ranges::find_if(rest, is_end) - rest.begin();
  cursor = TextCursor(rest.substr(size));
  return {rest.substr(0, size)};
}

// What the readers of both engines' texts share.
class NestedReader {
 public:
  NestedReader(const PartSpeller& speller, std::string& room, size_t most_bytes)
      : speller_(speller), json_(room), most_bytes_(most_bytes) {}

  std::string_view spelling() const { return json_.spelling(); }

 protected:
  void WriteScalar(const OwnType& type, std::string_view text) {
    const std::optional<std::string_view> spelling = speller_(type, text);
    json_.Value(spelling ? type.type : ValueType::kText, spelling.value_or(text));
  }

  bool TakeJsonPart(TextCursor& text) {
    std::string_view spelling;
    const std::string_view rest = text.rest();
    const char* const end =
        record::TakeJson(rest, part_, most_bytes_ - std::min(most_bytes_, json_.size()), spelling);
    if (end == nullptr || spelling == "null") return false;
    json_.Value(ValueType::kJson, spelling);
    text = TextCursor(rest.substr(end - rest.data()));
    return true;
  }

  const PartSpeller& speller_;
  record::JsonWriter json_;

 private:
  size_t most_bytes_;
  std::string part_;
};

class PostgresReader : public NestedReader {
 public:
  using NestedReader::NestedReader;

  bool Write(const OwnType& type, std::string_view text) {
    if (type.type != ValueType::kJson) {
      WriteScalar(type, text);
      return true;
    }
    TextCursor cursor(text);
    const bool written = type.is_list()     ? WriteArray(type, cursor, 1)
                         : type.is_struct() ? WriteComposite(type, cursor)
                                            : TakeJsonPart(cursor);
    return written && cursor.rest().empty();
  }

 private:
  static constexpr int kMostDimensions = 6;

  // An element or a field, which ends before `separator` or `end` unless it is quoted.
  bool WriteItem(const OwnType& type, TextCursor& text, char separator, char end,
                 std::string_view null, std::string& room) {
    const std::optional<Item> item =
        text.Take('"') ? TakeQuoted(text, '"', /*doubled=*/true, room)
                       : TakeUnquoted(text, [&](char c) { return c == separator || c == end; });
    if (!item) return false;
    if (item->quoted) return Write(type, item->text);
    if (item->text == null) {
      json_.Null();
      return true;
    }
    // PostgreSQL quotes all of these, and would not read them as they stand.
    const auto is_special = [](char c) { return c == '"' || c == '\\' || c == ' '; };
    return !item->text.empty() && std::ranges::none_of(item->text, is_special) &&
           !absl::EqualsIgnoreCase(item->text, null) && Write(type, item->text);
  }

  bool WriteArray(const OwnType& type, TextCursor& text, int dimension) {
    if (dimension > kMostDimensions || !text.Take('{')) return false;
    json_.BeginArray();
    const char separator = type.pattern.empty() ? ',' : type.pattern[0];
    std::string room;
    for (bool first = true; !text.Take('}'); first = false) {
      if (!first && !text.Take(separator)) return false;
      const bool written = text.rest().starts_with('{')
                               ? WriteArray(type, text, dimension + 1)
                               : WriteItem(type.parts[0], text, separator, '}', "NULL", room);
      if (!written) return false;
    }
    json_.End();
    return true;
  }

  bool WriteComposite(const OwnType& type, TextCursor& text) {
    if (!text.Take('(')) return false;
    json_.BeginObject();
    std::string room;
    for (const OwnType& field : type.parts) {
      if (&field != type.parts.data() && !text.Take(',')) return false;
      json_.Name(field.name);
      if (!WriteItem(field, text, ',', ')', "", room)) return false;
    }
    json_.End();
    return text.Take(')');
  }
};

class DuckdbReader : public NestedReader {
 public:
  using NestedReader::NestedReader;

  bool Write(const OwnType& type, TextCursor& text) {
    if (TextCursor ahead = text; TakeUnquoted(ahead, IsSpecial).text == "NULL") {
      text = ahead;
      json_.Null();
      return true;
    }
    if (type.is_nested()) return WriteNested(type, text);
    if (type.type == ValueType::kJson) return TakeJsonPart(text);
    const std::optional<std::string_view> scalar = TakeScalar(text);
    if (scalar) WriteScalar(type, *scalar);
    return scalar.has_value();
  }

  bool WriteNested(const OwnType& type, TextCursor& text) {
    if (!text.Take(type.is_list() ? '[' : '{')) return false;
    type.is_list() ? json_.BeginArray() : json_.BeginObject();
    for (bool first = true; !text.Take(type.is_list() ? ']' : '}'); first = false) {
      if (!first && !text.Take(", ")) return false;
      const OwnType* const part = type.is_list() ? type.parts.data() : TakeName(type, text);
      if (part == nullptr || !Write(*part, text)) return false;
    }
    json_.End();
    return true;
  }

 private:
  static bool IsSpecial(char c) {
    return c == ',' || c == ']' || c == '}' || c == '=' || c == '"' || c == '\'' || c == '[' ||
           c == '{';
  }

  std::optional<std::string_view> TakeScalar(TextCursor& text) {
    const std::optional<Item> item = text.Take('\'')
                                         ? TakeQuoted(text, '\'', /*doubled=*/false, room_)
                                         : TakeUnquoted(text, IsSpecial);
    if (!item ||
        (!item->quoted && (item->text.empty() || absl::EqualsIgnoreCase(item->text, "null"))))
      return std::nullopt;
    return item->text;
  }

  // Returns the type of the value that follows.
  const OwnType* TakeName(const OwnType& type, TextCursor& text) {
    const std::optional<std::string_view> name = TakeScalar(text);
    if (!name || !text.Take(type.is_map() ? "=" : ": ")) return nullptr;
    json_.Name(type.is_map() ? speller_(type.parts[0], *name).value_or(*name) : *name);
    if (type.is_map()) return &type.parts[1];
    const auto part = std::ranges::find(type.parts, *name, &OwnType::name);
    return part != type.parts.end() ? &*part : nullptr;
  }

  std::string room_;
};

}  // namespace

std::optional<std::string_view> SpellPostgresText(const OwnType& type, std::string_view text,
                                                  const PartSpeller& speller, std::string& room,
                                                  size_t most_bytes) {
  PostgresReader reader(speller, room, most_bytes);
  if (!reader.Write(type, text)) return std::nullopt;
  return reader.spelling();
}

std::optional<std::string_view> SpellDuckdbText(const OwnType& type, std::string_view text,
                                                const PartSpeller& speller, std::string& room) {
  DuckdbReader reader(speller, room, record::kMaxRowBytes);
  TextCursor cursor(text);
  if (!type.is_nested() || !reader.WriteNested(type, cursor) || !cursor.rest().empty())
    return std::nullopt;
  return reader.spelling();
}

}  // namespace curvesum::table
