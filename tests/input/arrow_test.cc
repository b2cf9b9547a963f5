#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <new>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/record.h"
#include "curvesum/input/formats/arrow/arrow_source.h"
#include "curvesum/tests/input/arrow_data.h"
#include "gmock/gmock.h"

namespace curvesum::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

absl::StatusOr<std::vector<std::string>> ReadTable(const ArrowData& table,
                                                   const table::ColumnChoice& choice = {}) {
  return ReadArrow(StreamOf({table}), AllColumns(table, choice));
}

std::string ErrorOf(const ArrowData& column) {
  return std::string(ReadTable(Table({column})).status().message());
}

std::string Cell(std::string_view text) { return Record().AddText("a", text).Encode().value(); }
std::string NullCell() { return Record().AddNull("a").Encode().value(); }

// A view of `size` bytes, which lie in a buffer.
std::string View(int32_t size, int32_t buffer, int32_t start) {
  return BytesOf<int32_t>({size, 0, buffer, start});
}

ArrowData Views(const std::string& views, const std::string& bytes) {
  return {"vu",
          std::ssize(views) / 16,
          {std::nullopt, views, bytes, BytesOf<int64_t>({std::ssize(bytes)})}};
}

ArrowData Counting(int64_t start, int64_t count) {
  std::vector<int64_t> values(count);
  std::iota(values.begin(), values.end(), start);
  return Table({Numbers("l", values)});
}

TEST(ArrowSource, SpellsEveryStorage) {
  const std::vector<std::pair<ArrowData, std::string>> cases = {
      {Numbers<uint8_t>("b", {1}), "true"},
      {Numbers<int8_t>("c", {-128}), "-128"},
      {Numbers<uint8_t>("C", {255}), "255"},
      {Numbers<int16_t>("s", {-2}), "-2"},
      {Numbers<uint16_t>("S", {65535}), "65535"},
      {Numbers<int32_t>("i", {-3}), "-3"},
      {Numbers<uint32_t>("I", {UINT32_MAX}), "4294967295"},
      {Numbers<int64_t>("l", {INT64_MIN}), "-9223372036854775808"},
      {Numbers<uint64_t>("L", {UINT64_MAX}), "18446744073709551615"},
      {Numbers<float>("f", {0.1F}), "0.1"},
      {Numbers<double>("g", {-1e-3}), "-0.001"},
      {Numbers<int32_t>("d:5,3,32", {-50}), "-0.05"},
      {Numbers<int64_t>("d:12,-1000,64", {1}), "1" + std::string(1000, '0')},
      {{"d:38,1", 1, {std::nullopt, BytesOf<int64_t>({0, -1})}}, "-1844674407370955161.6"},
      {{"d:76,0,256", 1, {std::nullopt, BytesOf<int64_t>({0, 0, 1, 0})}},
       "340282366920938463463374607431768211456"},
      {Numbers<int32_t>("tdD", {-1}), "1969-12-31"},
      {Numbers<int64_t>("tdm", {86'400'000}), "1970-01-02"},
      {Numbers<int64_t>("tss:", {1}), "1970-01-01 00:00:01"},
      {Numbers<int64_t>("tsm:Asia/Tokyo", {120}), "1970-01-01 00:00:00.12"},
      {Numbers<int64_t>("tsu:", {-1}), "1969-12-31 23:59:59.999999"},
      {Numbers<int64_t>("tsn:", {INT64_MIN}), "1677-09-21 00:12:43.145224192"},
      {Strings({"text"}), "text"},
      {{"Z", 1, {std::nullopt, BytesOf<int64_t>({1, 3}), "abc"}}, "bc"},
      {{"w:2", 1, {std::nullopt, "ab"}}, "ab"},
      {Views(BytesOf<int32_t>({2}) + "abcdefghijkl", ""), "ab"},
      {Views(View(13, 0, 1), "-thirteen long"), "thirteen long"},
  };
  for (const auto& [column, spelling] : cases) {
    EXPECT_THAT(ReadTable(Table({column})).value(), ElementsAre(Cell(spelling))) << column.format;
  }
  EXPECT_THAT(ReadTable(Table({{"n", 1}})).value(), ElementsAre(NullCell()));
}

TEST(ArrowSource, AddsTheOffsetsOfTableColumnAndDictionary) {
  ArrowData values = Strings({"skipped", "x", std::nullopt, "z"});
  values.offset = 1;
  values.length = 3;
  ArrowData indices = Numbers<int8_t>("c", {9, 9, 2, 1, 0, 9});
  indices.buffers[0] = "\x1f";
  indices.offset = 1;
  indices.length = 5;
  indices.dictionary = {values};
  ArrowData table = Table({indices});
  table.offset = 1;
  table.length = 4;
  EXPECT_THAT(ReadTable(table).value(), ElementsAre(Cell("z"), NullCell(), Cell("x"), NullCell()));
}

TEST(ArrowSource, KnowsTypesAndCountsNulls) {
  const ArrowData table =
      Table({Strings({"1.50", "", std::nullopt}), Numbers<int32_t>("tdD", {0, 1, 2})});
  input::ArrowOptions options = AllColumns(table, {.types = {{"a", ValueType::kNumber}}});
  options.empty_as_null = true;
  const auto source = OpenArrowSource(StreamOf({table}), options).value();
  std::vector<input::SourceColumn> columns = source->schema().columns;
  for (input::SourceColumn& column : columns)
    EXPECT_TRUE(std::exchange(column.rule, {}).empty_as_null);
  EXPECT_THAT(columns,
              ElementsAre(input::SourceColumn{"a", ValueType::kNumber, {}, 0, false, "a", "string"},
                          input::SourceColumn{
                              "b", {}, table::OwnType{ValueType::kDate}, 1, false, "b", "date"}));
  for (int reading = 0; reading < 2; ++reading) {
    const auto result =
        source->Read({}, [] { return [](const input::Batch&) { return absl::OkStatus(); }; });
    EXPECT_THAT(result.value().nulls, ElementsAre(2, 0));
  }
}

TEST(ArrowSource, ReadsValues) {
  EXPECT_THAT(ReadArrow(StreamOf({Strings({"a", ""}), Strings({}), Strings({"c"})}), {}).value(),
              ElementsAre("a", "", "c"));
  EXPECT_THAT(ReadArrow(StreamOf({Strings({"a"}), Strings({std::nullopt})}), {}).status().message(),
              HasSubstr("at index 1: a null"));
  EXPECT_TRUE(absl::IsFailedPrecondition(ReadArrow(StreamOf({Counting(0, 1)}), {}).status()));
}

TEST(ArrowSource, RefusesCorruptArrays) {
  for (const ArrowData& column :
       {ArrowData{"u", 2, {std::nullopt, BytesOf<int32_t>({0, 9, 2}), "ab"}},
        ArrowData{"u", 1, {std::nullopt, BytesOf<int32_t>({-1, 2}), "ab"}},
        Views(View(13, 1, 0), "thirteen long"), Views(View(13, 0, 1), "thirteen long"),
        Views(View(-1, 0, 0), "")}) {
    EXPECT_THAT(ErrorOf(column), HasSubstr("column 'a', at index 0: the Arrow array is corrupt"));
  }
  ArrowData indices = Numbers<int8_t>("c", {0, 1});
  indices.dictionary = {Strings({"x"})};
  EXPECT_THAT(ErrorOf(indices), HasSubstr("at index 1: the Arrow array is corrupt: an index"));
  EXPECT_THAT(ErrorOf({"l", 1, {std::nullopt}}), HasSubstr("does not match its type"));
  EXPECT_THAT(ErrorOf({"l", 1, {std::nullopt, std::nullopt}}),
              HasSubstr("does not match its type"));
  EXPECT_THAT(ErrorOf({"l", -1}), HasSubstr("impossible length"));
  ArrowData longer = Counting(0, 2);
  longer.length = 3;
  EXPECT_THAT(ReadTable(longer).status().message(), HasSubstr("its length"));
}

TEST(ArrowSource, RefusesTypesWithoutASpelling) {
  EXPECT_THAT(ErrorOf({"+l"}),
              HasSubstr("type list, whose values have no agreed spelling: exclude it"));
  ArrowData period = Numbers<int64_t>("l", {1});
  period.metadata =
      BytesOf<int32_t>({1, 20}) + "ARROW:extension:name" + BytesOf<int32_t>({6}) + "period";
  EXPECT_THAT(ErrorOf(period), HasSubstr("has the type period"));
  EXPECT_THAT(ErrorOf(Numbers<int64_t>("tdm", {1})), HasSubstr("has a time of day"));
}

class ArrowThreadsTest : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, ArrowThreadsTest, ::testing::Values(1, 2, 5));

TEST_P(ArrowThreadsTest, OnlyTheCallerTouchesTheProducer) {
  std::vector<ArrowData> arrays;
  int64_t rows = 0;
  for (int i = 0; i < 40; ++i)
    rows += arrays.emplace_back(Counting(rows, i == 7 ? 30'000 : i * 20)).length;
  ProducerLog log;
  const std::vector<std::string> records =
      ReadArrow(StreamOf(arrays, 0, &log), AllColumns(arrays[0]), GetParam()).value();
  ASSERT_EQ(records.size(), rows);
  for (int64_t i = 0; i < rows; i += 97) ASSERT_EQ(records[i], Cell(std::to_string(i)));
  EXPECT_EQ(log.held, 0);
  EXPECT_LE(log.most_held, 2 * GetParam());
  EXPECT_FALSE(log.used_by_another_thread);
}

TEST_P(ArrowThreadsTest, ReportsTheFirstErrorInTheInput) {
  std::vector<int64_t> days(50'000, 1);
  std::fill_n(days.begin(), 32'767, 0);
  const ArrowData table = Table({Numbers("tdm", days)});
  EXPECT_THAT(ReadArrow(StreamOf({table}, EIO), AllColumns(table), GetParam()).status().message(),
              HasSubstr("at index 32767:"));
}

TEST_P(ArrowThreadsTest, FailsIfTheProducerDoes) {
  const ArrowData table = Counting(0, 50'000);
  const auto read = [&](int error) {
    return ReadArrow(StreamOf({table}, error), AllColumns(table), GetParam()).status();
  };
  EXPECT_THAT(read(EIO).message(), HasSubstr("the Arrow stream failed"));
  EXPECT_TRUE(absl::IsResourceExhausted(read(ENOMEM)));
}

TEST_P(ArrowThreadsTest, StopsWhenASinkFailsOrMemoryRunsOut) {
  const ArrowData table = Counting(0, 100'000);
  const auto source = OpenArrowSource(StreamOf({table}), AllColumns(table)).value();
  for (const bool throws : {false, true}) {
    std::atomic<size_t> seen = 0;
    const auto sink = [&](const input::Batch& batch) {
      if ((seen += batch.elements.size()) < 40'000) return absl::OkStatus();
      if (throws) throw std::bad_alloc();
      return absl::AbortedError("enough");
    };
    const absl::Status status =
        source->Read({.threads = GetParam()}, [&] { return sink; }).status();
    EXPECT_EQ(status.message(), throws ? "out of memory" : "enough");
    EXPECT_LT(seen, 100'000);
  }
}

}  // namespace
}  // namespace curvesum::testing
