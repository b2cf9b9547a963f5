// A JsonCursor must see what a parser that builds the whole document sees.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "nlohmann/json.hpp"

namespace curvesum {
namespace {

using nlohmann::json;

void ExpectSame(const JsonCursor& cursor, const json& value) {
  CURVESUM_CHECK(cursor.is_null() == value.is_null() && cursor.is_object() == value.is_object());
  if (value.is_object()) {
    std::set<std::string> names;
    cursor.ForEachMember([&](const std::string& name, const JsonCursor&) { names.insert(name); });
    CURVESUM_CHECK(names.size() == value.size());
    for (const auto& [name, member] : value.items()) ExpectSame(cursor[name], member);
  } else if (value.is_array()) {
    size_t count = 0;
    for (const JsonCursor& item : cursor.Items()) ExpectSame(item, value.at(count++));
    CURVESUM_CHECK(count == value.size());
  }
  if (value.is_string()) CURVESUM_CHECK(value == cursor.String());
  if (value.is_boolean()) CURVESUM_CHECK(value == cursor.Bool());
  if (value.is_number()) CURVESUM_CHECK(value.get<double>() == cursor.Number());
  if (value.is_number_unsigned()) CURVESUM_CHECK(value == cursor.LargeCount());
}

}  // namespace
}  // namespace curvesum

void curvesum::testing::Fuzz(std::string_view input) {
  bool was_read = false;
  const absl::Status status = ParseJson(input, [&](const JsonCursor& document) {
    was_read = true;
    ExpectSame(document, json::parse(input));
  });
  CURVESUM_CHECK(status.ok() == was_read);
}
