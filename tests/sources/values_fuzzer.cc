// The parsers of typed text, of PostgreSQL's arrays and composites, and of URLs.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/text.h"
#include "curvesum/input/bytes/names.h"
#include "curvesum/input/databases/address.h"
#include "curvesum/input/databases/postgresql_values.h"
#include "curvesum/input/databases/url_text.h"
#include "curvesum/table/spelling.h"
#include "curvesum/table/type_names.h"
#include "curvesum/tests/fuzz/fuzz.h"

namespace curvesum::testing {
namespace {

using input::PostgresType;

// A spelling is its own spelling, except where it is bytes.
void CheckSpelling(ValueType type, std::string_view text) {
  std::string room;
  const std::optional<std::string_view> spelling = table::Respelled(type, text, room);
  if (!spelling || type == ValueType::kHex || type == ValueType::kBase64) return;
  std::string again;
  CURVESUM_CHECK(table::Respelled(type, *spelling, again) == spelling);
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
    std::string json;
    std::string again;
    if (SpellNested(type, text, json) && IsUtf8(json))
      CURVESUM_CHECK(table::Respelled(ValueType::kJson, json, again) == json);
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

}  // namespace

void Fuzz(std::string_view input) {
  const uint8_t choice = TakeByte(input);
  CheckSpelling(static_cast<ValueType>(choice % table::kTypeNames.size()), input);
  CheckNested(choice, input);
  CheckPassword(input);
}

}  // namespace curvesum::testing
