// The parsers of typed text, of PostgreSQL's arrays and composites, of URLs, of MySQL's option
// files and of SQLite's virtual tables.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/mysql/option_files.h"
#include "curvesum/input/engines/postgresql/values.h"
#include "curvesum/input/engines/sqlite/modules.h"
#include "curvesum/input/engines/url_text.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/tests/record/naive_json.h"

namespace curvesum::testing {
namespace {

using input::PostgresType;

// A spelling is its own spelling, except where it is bytes.
void CheckSpelling(ValueType type, std::string_view text) {
  std::string room;
  const std::optional<std::string_view> spelling = record::Respelled(type, text, room);
  if (type == ValueType::kJson) CURVESUM_CHECK(spelling == NaiveJsonSpelling(text));
  if (!spelling || type == ValueType::kHex || type == ValueType::kBase64) return;
  std::string again;
  CURVESUM_CHECK(record::Respelled(type, *spelling, again) == spelling);
}

void CheckNested(uint8_t shape, std::string_view text) {
  PostgresType type = {static_cast<ValueType>(shape % 2)};
  for (int bit = 1; bit < 4; ++bit) {
    const bool array = (shape >> bit & 1) != 0;
    type = {.value_type = ValueType::kJson,
            .kind = array ? PostgresType::Kind::kArray : PostgresType::Kind::kComposite,
            .children = {type},
            .name = "b"};
    if (!array) type.children.push_back({.name = "a"});
    std::string room;
    std::string again;
    if (const auto json = SpellNested(type, text, room); json && IsUtf8(*json))
      CURVESUM_CHECK(record::Respelled(ValueType::kJson, *json, again) == json);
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
  CheckNested(choice, input);
  CheckPassword(input);
  CheckOptionFile(input);
  CheckVirtualTable(input);
}

}  // namespace curvesum::testing
