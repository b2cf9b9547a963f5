#include "curvesum/table/columns.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace curvesum::table {
namespace {

using ::testing::HasSubstr;

// "name<position" for each chosen column, or the error.
std::string Choose(const std::vector<std::string>& names, const ColumnChoice& choice) {
  const auto columns = ChooseColumns(names, choice, {});
  if (!columns.ok()) return std::string(columns.status().message());
  return absl::StrJoin(*columns, " ", [](std::string* out, const ChosenColumn& column) {
    absl::StrAppend(out, column.field.name(), "<", column.position, column.type ? ":typed" : "");
  });
}

TEST(Columns, ANameThatARenameGaveToTwoColumnsIsAnError) {
  const std::vector<std::string> names = {"id", "price", "price_v2"};
  const ColumnChoice renamed = {.rename = {{"price_v2", "price"}}};
  std::vector<ColumnChoice> choices(3, renamed);
  choices[0].exclude = {"price"};
  choices[1].columns = {"id", "PRICE"};
  choices[2].types = {{"price", ValueType::kNumber}};
  for (const ColumnChoice& choice : choices) {
    EXPECT_THAT(Choose(names, choice), HasSubstr("stands for both 'price' and 'price_v2'"));
  }
  EXPECT_EQ(
      Choose(names, {.exclude = {"old"}, .rename = {{"price", "old"}, {"price_v2", "price"}}}),
      "id<0 price<2");
}

TEST(Columns, AnOldNameMeansItsOwnColumn) {
  EXPECT_EQ(Choose({"a", "b", "c"}, {.exclude = {"a"}, .rename = {{"a", "b"}}}), "b<1 c<2");
  EXPECT_EQ(Choose({"a", "b"}, {.rename = {{"a", "z"}}, .types = {{"a", ValueType::kBool}}}),
            "b<1 z<0:typed");
}

TEST(Columns, TwoNamesCanBeSwapped) {
  EXPECT_EQ(Choose({"a", "b"}, {.rename = {{"a", "b"}, {"b", "a"}}}), "a<1 b<0");
  EXPECT_EQ(Choose({"a", "b"}, {.exclude = {"a"}, .rename = {{"a", "b"}, {"b", "a"}}}), "b<0");
}

TEST(Columns, RepeatedAndEmptyNamesCanBeExcluded) {
  EXPECT_EQ(Choose({"x", "", "X ", "id", " "}, {.exclude = {"x", ""}}), "id<3");
}

TEST(Columns, ARenameTellsCasesApart) {
  EXPECT_EQ(Choose({"Os", "OS"}, {.rename = {{"OS", "system"}}}), "os<0 system<1");
  EXPECT_EQ(Choose({"Os", "OS"}, {.rename = {{"Os", "osmium"}}}), "os<1 osmium<0");
  EXPECT_EQ(Choose({"Os", "OS"}, {.exclude = {"OS"}, .rename = {{"OS", "system"}}}), "os<0");
  EXPECT_EQ(Choose({"Os", "id"}, {.rename = {{"OS", "system"}}}), "id<1 system<0");
}

TEST(Columns, NamesThatWereMeantForAnotherTableMayBeAbsent) {
  ColumnChoice choice = {
      .exclude = {"gone"}, .rename = {{"old", "new"}}, .types = {{"old", ValueType::kDate}}};
  EXPECT_THAT(Choose({"new"}, choice), HasSubstr("not among the columns"));
  choice.may_be_absent = {"gone", "old"};
  EXPECT_EQ(Choose({"new"}, choice), "new<0:typed");
}

TEST(Columns, ErrorsCutLongNames) {
  const std::string name(5 << 20, 'n');
  EXPECT_LT(Choose({name, name}, {}).size(), 500);
  EXPECT_LT(Choose({name}, {.columns = {name + "x"}}).size(), 500);
}

}  // namespace
}  // namespace curvesum::table
