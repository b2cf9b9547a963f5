#include "curvesum/input/options/stored_flags.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace curvesum::input {
namespace {

bool HasCoverage(Format format) {
  return format == Format::kDatabase || format == Format::kParquet || format == Format::kPgText;
}

std::array<std::string_view, 2> KeysOfPair(Shape shape) {
  if (shape == Shape::kRenames) return {"old", "new"};
  if (shape == Shape::kZones) return {"column", "zone"};
  return {"column", shape == Shape::kTypes ? "type" : "digits"};
}

template <typename Value>
Value ValueOf(const std::string& word) {
  Value value = {};
  ReadWord(word, value).IgnoreError();
  return value;
}

// For a whole value, an item of a list, or the second word of a pair.
Json WordJson(Shape shape, const std::string& word) {
  if (shape == Shape::kSwitch) return word == "true";
  if (shape == Shape::kCount || shape == Shape::kDigits) return ValueOf<uint64_t>(word);
  return JsonBytes(shape == Shape::kCharacter ? std::string(1, ValueOf<char>(word)) : word);
}

std::string WordIn(Shape shape, const JsonCursor& value) {
  if (shape == Shape::kSwitch) return value.Bool() ? "true" : "false";
  if (shape == Shape::kCount || shape == Shape::kDigits) return absl::StrCat(value.LargeCount());
  return ReadBytes(value);
}

Json WordsJson(Shape shape, const Words& words) {
  if (!IsList(shape) || (shape == Shape::kTexts && words.size() == 1))
    return WordJson(shape, words.empty() ? "" : words.front());
  if (WordsInItem(shape) == 1) return JsonList(words);
  const auto [first, second] = KeysOfPair(shape);
  Json list = Json::array();
  for (size_t i = 0; i < words.size(); i += 2)
    list.push_back({{first, JsonBytes(words[i])}, {second, WordJson(shape, words[i + 1])}});
  return list;
}

void ReadFlag(const Flag& flag, const JsonCursor& value, Flags& flags) {
  const auto add = [&](const JsonCursor& place, Words words) {
    words.push_back(WordIn(flag.shape, place));
    if (const absl::Status status = flags.Add(flag, words); !status.ok())
      place.Refuse(status.message());
  };
  if (!IsList(flag.shape) || (flag.shape == Shape::kTexts && !value.is_array()))
    return add(value, {});
  const auto [first, second] = KeysOfPair(flag.shape);
  for (const JsonCursor& item : value.Items()) {
    if (WordsInItem(flag.shape) == 1) {
      add(item, {});
    } else {
      add(item[second], {ReadBytes(item[first])});
    }
  }
}

}  // namespace

void AddStoredFlags(const Flags& flags, Json& stored) {
  Json& json = stored["flags"];
  for (const Flag& flag : kFlags) {
    if (flag.group == Flag::Group::kDerived || flag.Is(Flag::kNeverStored)) continue;
    if (flag.Is(Flag::kAlwaysStored) || flags.is_on(flag))
      json[flag.name] = WordsJson(flag.shape, flags[flag]);
  }
  json["format"] = NameOf(flags.format());
  if (const Words names = SqlFlagsOf(flags); !names.empty()) stored["made_with"] = names;
  if (HasCoverage(flags.format()) && !flags.is_on("narrow")) stored["coverage"] = 2;
}

Flags ReadStoredFlags(const JsonCursor& stored) {
  const JsonCursor json = stored["flags"];
  json["format"].String();  // It must be there.
  Flags flags;
  json.ForEachMember([&](const std::string& name, const JsonCursor& value) {
    const Flag* const flag = FlagNamed(name);
    if (flag == nullptr || flag->group == Flag::Group::kDerived)
      return value.Refuse("this version of curvesum has no such flag");
    if (flag->Is(Flag::kNeverStored))
      return value.Refuse(absl::StrCat(name == "query" ? "a query" : CommandName(*flag),
                                       " is only ever taken from the command line"));
    ReadFlag(*flag, value, flags);
  });
  if (stored["made_with"].present()) ReadFlag(*FlagNamed("made_with"), stored["made_with"], flags);
  if (const absl::Status status = flags.Validate(); !status.ok()) json.Refuse(status.message());
  if (HasCoverage(flags.format()) && !stored["coverage"].present()) flags.Set("narrow");
  return flags;
}

std::string ReadBytes(const JsonCursor& value) {
  if (!value.is_object()) return value.String();
  std::string bytes;
  if (!absl::HexStringToBytes(value["hex"].String(), &bytes)) value.Refuse("expected hex digits");
  return bytes;
}

}  // namespace curvesum::input
