// The input is a value, a declared type, and a position in a log.

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/mysql/gtid.h"
#include "curvesum/input/feed.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/own_type.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/native_type.h"

namespace curvesum::testing {
namespace {

using table::OwnType;
using verify::NativeType;

std::vector<verify::SqlColumn> Columns() {
  using enum ValueType;
  using enum OwnType::Form;
  const OwnType pair = {
      .type = kJson,
      .form = kStruct,
      .parts = {
          {.type = kHex, .name = "a"}, {.type = kJson, .name = "b"}, {.type = kDate, .name = "c"}}};
  const auto column = [](const char* native, const OwnType& type) {
    return verify::SqlColumn{{"c"}, type, NativeType(native)};
  };
  return {column("text", {kText}),
          column("char(3)", {kChar}),
          column("decimal(5,2)", {kNumber}),
          column("int unsigned", {kNumber, true}),
          column("float", {kNumber, false, 32}),
          column("double", {kNumber, false, 64}),
          column("timestamp(3)", {kTimestamp}),
          column("date", {kDate}),
          column("time", {kTime}),
          column("jsonb", {kJson}),
          column("json", {kJson}),
          column("blob", {kHex}),
          column("set('a','b')", {.form = kSet}),
          column("money", {.form = kMoney, .size = 2}),
          column("text[]", {.type = kJson, .form = kList, .parts = {{}}}),
          column("pair[]", {.type = kJson, .form = kList, .parts = {pair}})};
}

// Outside its strings it has nothing that ends a statement, starts a comment or speaks to a client.
void CheckStaysText(const std::string& sql) {
  CURVESUM_CHECK(Printable(sql) == sql);
  bool in_string = false;
  char last = ' ';
  for (const char byte : sql) {
    if (byte == '\'') in_string = !in_string;
    CURVESUM_CHECK(in_string || (byte != ';' && byte != '\\' && byte != ':' && byte != '#' &&
                                 (byte != '-' || last != '-')));
    last = byte;
  }
  CURVESUM_CHECK(!in_string);
}

void CheckValue(const verify::SqlColumn& column, std::string_view text) {
  std::string room;
  const std::string spelled(record::Respelled(column.value_type(), text, room).value_or(""));
  for (const verify::Dialect* dialect :
       {&verify::PostgresDialect(), &verify::MysqlDialect(), &verify::SqliteDialect()}) {
    for (const std::string& spelling : {std::string(text), spelled}) {
      const absl::StatusOr<std::string> match =
          dialect->Match(column, {spelling, std::string(text)}, verify::Matching::kKey);
      if (match.ok()) CheckStaysText(*match);
      CheckStaysText(dialect->AnyOf(column, {&spelling, 1}));
    }
  }
}

void CheckMembers(std::string_view text) {
  NativeType(text).Members();
  const std::string quoted =
      absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "''"}, {"\n", "\\n"}});
  const std::vector<std::string> members =
      NativeType(absl::StrCat("enum('", quoted, "','b')")).Members();
  CURVESUM_CHECK(members == (std::vector<std::string>{std::string(text), "b"}));
}

}  // namespace

void Fuzz(std::string_view input) {
  static const std::vector<verify::SqlColumn> kColumns = Columns();
  for (const verify::SqlColumn& column : kColumns) CheckValue(column, input);
  CheckMembers(input);
  for (const auto& position :
       {input::ParseGtidSet(input), input::ParseMariadbPosition(input, /*with_servers=*/true)})
    CURVESUM_CHECK(!position || Covers(*position, *position));
}

}  // namespace curvesum::testing
