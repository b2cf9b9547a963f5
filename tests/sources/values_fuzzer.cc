// The parsers of typed text, of engines' exports, of URLs, of MySQL's option
// files and of SQLite's virtual tables.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/mysql/option_files.h"
#include "curvesum/input/engines/sqlite/modules.h"
#include "curvesum/input/engines/url_text.h"
#include "curvesum/input/formats/json/array_of_lines.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"
#include "curvesum/table/carried_rule.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/tests/record/naive_json.h"

namespace curvesum::testing {
namespace {

using table::OwnType;
using Form = OwnType::Form;

// A spelling is its own spelling, except where it is bytes.
void CheckSpelling(ValueType type, std::string_view text) {
  std::string room;
  const std::optional<std::string_view> spelling = record::Respelled(type, text, room);
  if (type == ValueType::kJson) CURVESUM_CHECK(spelling == NaiveJsonSpelling(text));
  if (!spelling || type == ValueType::kHex || type == ValueType::kBase64) return;
  std::string again;
  CURVESUM_CHECK(record::Respelled(IsEpoch(type) ? ValueType::kTimestamp : type, *spelling,
                                   again) == spelling);
}

std::vector<OwnType> FlatTypes() {
  using enum ValueType;
  return {{kText},
          {kNumber, false, 32},
          {kNumber, false, 64},
          {kTimestamp},
          {kHex},
          {kJson},
          {kUuid},
          {.type = kNumber, .integer = true, .form = Form::kBits, .size = 12},
          {.type = kHex, .form = Form::kGeometry},
          {.form = Form::kMoney, .size = 3, .pattern = "1.000,000 D\n(1.000,000 D)"}};
}

// Whatever a nested type makes of an export is a spelling, or else the text itself.
void CheckExports(uint8_t choice, std::string_view text) {
  const table::TextHabits habits = {.from_json = (choice & 1) != 0,
                                    .zone = absl::FixedTimeZone(3600),
                                    .engines_own_way = (choice & 2) != 0};
  for (OwnType type : FlatTypes()) {
    for (int depth = 0; depth < 3; ++depth) {
      type.engine = static_cast<table::Engine>((choice >> 2 & 3) + 1);
      table::CarriedRule rule(type, std::nullopt, habits);
      const std::string_view spelling = rule.Apply(text).value();
      std::string again;
      if (type.is_nested() && spelling != text && IsUtf8(spelling))
        CURVESUM_CHECK(record::Respelled(ValueType::kJson, spelling, again) == spelling);
      constexpr Form kNested[] = {Form::kList, Form::kStruct, Form::kMap, Form::kList};
      type.name = "b";
      type = {.type = ValueType::kJson,
              .form = kNested[choice >> (4 + 2 * depth) & 3],
              .parts = {type}};
      if (type.form != Form::kList) type.parts.insert(type.parts.begin(), {.name = "a"});
    }
  }
}

// A value that has a counterpart comes back from it, so no two values share one.
void CheckCounterparts(std::string_view text) {
  const auto convert = [](std::string_view spelling, const OwnType& from, const OwnType& to) {
    return std::string(table::CarriedRule(to, from, {}).Apply(spelling).value());
  };
  const auto check = [&](std::string_view spelling, const OwnType& own, const OwnType& theirs) {
    const std::string other = convert(spelling, own, theirs);
    if (other != spelling && !other.starts_with(",,") && !other.starts_with("B'"))
      CURVESUM_CHECK(convert(other, theirs, own) == spelling);
  };
  const std::vector<OwnType> flat = FlatTypes();
  check(text, {.form = Form::kBitString}, flat[7]);
  if (!absl::StrContains(convert(text, flat[8], {.form = Form::kPoint}), "NaN"))
    check(text, flat[8], {.form = Form::kPoint});
  convert(text, {.form = Form::kPoint}, flat[8]);
  std::string room;
  if (const auto number = record::Respelled(ValueType::kNumber, text, room))
    check(*number, {ValueType::kNumber}, flat[9]);
  if (const auto json = record::Respelled(ValueType::kJson, text, room))
    check(*json, {.type = ValueType::kJson, .form = Form::kList, .parts = {{}}},
          {.form = Form::kSet});
}

// An array of lines keeps its size, and loses only its brackets and commas.
void CheckArrayOfLines(std::string_view text) {
  const auto lines = input::AsJsonLines(std::make_unique<input::MemoryStream>(text)).value();
  std::array<char, 7> part{};
  while (const size_t size = lines->Read(part).value_or(0)) {
    for (size_t i = 0; i < size; ++i)
      CURVESUM_CHECK(part[i] == text[i] || (part[i] == ' ' && absl::StrContains("[,]", text[i])));
    text.remove_prefix(size);
  }
}

// Whatever stands around the mark in a password, the mark is never shown.
void CheckPassword(std::string_view text) {
  constexpr std::string_view kMark = "MARK";
  input::DatabaseAddress::Parse(text).IgnoreError();
  if (absl::StrContains(input::PercentDecoded(text), kMark)) return;
  const std::string url = absl::StrCat("mysql://user:", text.substr(0, text.size() / 2), kMark,
                                       text.substr(text.size() / 2), "@host/db");
  CURVESUM_CHECK(!absl::StrContains(input::InputName(url), kMark));
  const std::string in_bucket = "s3" + url.substr(url.find(':'));
  CURVESUM_CHECK(!input::BucketAddress::Parse(in_bucket).ok() &&
                 !absl::StrContains(input::InputName(in_bucket), kMark));
  if (const auto object = input::BucketAddress::Parse(absl::StrCat("s3://b/", text)); object.ok())
    CURVESUM_CHECK(object->bucket == "b" && object->key == text);
  const absl::StatusOr<input::DatabaseAddress> address = input::DatabaseAddress::Parse(url);
  CURVESUM_CHECK(!address.ok() ||
                 (address->place == "host" && address->shown == "mysql://user@host/db"));
}

// Whatever stands before it, a later line wins, and its value comes back as it was quoted.
void CheckOptionFile(std::string_view text) {
  const std::string quoted =
      absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}});
  input::MysqlOptions options;
  input::ParseMysqlOptions(absl::StrCat(text, "\n[client]\npassword = \"", quoted, "\" # note"),
                           options, [](std::string_view, bool) {});
  CURVESUM_CHECK(options["password"] == text);
}

// Nothing in a quoted name is taken for the module or for an option.
void CheckVirtualTable(std::string_view text) {
  input::VirtualTable::Parse(text);
  const input::VirtualTable table = input::VirtualTable::Parse(
      absl::StrCat("CREATE VIRTUAL TABLE \"", absl::StrReplaceAll(text, {{"\"", "\"\""}}),
                   "\" USING fts5(a, content='')"));
  CURVESUM_CHECK(table.is_contentless() && table.options.size() == 1);
}

}  // namespace

void Fuzz(std::string_view input) {
  const uint8_t choice = TakeByte(input);
  CheckSpelling(static_cast<ValueType>(choice % record::kTypeNames.size()), input);
  CheckExports(choice, input);
  CheckCounterparts(input);
  CheckArrayOfLines(input);
  CheckPassword(input);
  CheckOptionFile(input);
  CheckVirtualTable(input);
}

}  // namespace curvesum::testing
