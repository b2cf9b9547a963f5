#include "curvesum/hash/record.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <string_view>

#include "curvesum/hash/multiset.h"
#include "curvesum/tests/support/vectors.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace curvesum {
namespace {

using ::testing::HasSubstr;
using enum ValueType;

// The value in a record of the one field "v", or "refused".
std::string ValueOf(const Record& record) {
  const absl::StatusOr<std::string> bytes = record.Encode();
  if (!bytes.ok()) return "refused";
  return bytes->substr(static_cast<uint8_t>((*bytes)[2]) < 0x80 ? 3 : 4);
}

std::string Read(ValueType type, std::string_view text) {
  return ValueOf(Record().AddText("v", text, type));
}

template <class Number>
std::string Spelled(Number value) {
  return ValueOf(Record().AddNumber("v", value));
}

using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void ExpectSpellings(ValueType type, Cases cases, std::initializer_list<std::string_view> refused) {
  for (const auto& [text, spelling] : cases) EXPECT_EQ(Read(type, text), spelling) << text;
  for (const std::string_view text : refused) EXPECT_EQ(Read(type, text), "refused") << text;
}

TEST(Record, GivesTheKnownAnswers) {
  const nlohmann::json vectors = testing::Vectors("records.json");
  for (const nlohmann::json& known : vectors["cases"]) {
    Multiset set = Multiset::Create(Suite()).value();
    for (size_t i = 0; i < known["rows"].size(); ++i) {
      Record record;
      for (const auto& [name, value] : known["rows"][i].items()) {
        value.is_null() ? record.AddNull(name) : record.AddText(name, testing::Text(value));
      }
      EXPECT_EQ(testing::Hex(record.Encode().value()), testing::Text(known["elements"][i]));
      set.Add(record.Encode().value());
    }
    EXPECT_EQ(set.digest().ToString(), testing::Text(known["digest"]));
  }
}

TEST(Record, RefusesBadNamesAndValues) {
  const auto error = [](const Record& record) { return record.Encode().status().ToString(); };
  EXPECT_THAT(error(Record()), HasSubstr("at least one column"));
  EXPECT_THAT(error(Record().AddNull(" ")), HasSubstr("has no name"));
  EXPECT_THAT(error(Record().AddNull("a").AddNull("b").AddNull("A ")), HasSubstr("named 'a'"));
  EXPECT_THAT(error(Record().AddText("n", "x", kNumber).AddNull("b")),
              HasSubstr("column 'n': 'x'"));
}

TEST(Record, SpellsNumbers) {
  ExpectSpellings(
      kNumber,
      {{"10.50", "10.5"},
       {"+1.0e+20", "100000000000000000000"},
       {".5", "0.5"},
       {"5.", "5"},
       {"-0.00", "0"},
       {"007", "7"},
       {"100", "100"},
       {"1200E-2", "12"},
       {"-1.5e-3", "-0.0015"},
       {"0.012e2", "1.2"},
       {"100.001", "100.001"},
       {"9007199254740993.00000000000000000001", "9007199254740993.00000000000000000001"},
       {"inf", "Infinity"},
       {"-INFINITY", "-Infinity"},
       {"nan", "NaN"}},
      {"", ".", "-", "e5", "1e", "1,5", "0x10", "--1", "1e1001", "1e-1001"});
  EXPECT_EQ(Read(kNumber, "1e1000"), "1" + std::string(1000, '0'));
  EXPECT_EQ(Spelled(0.1F), "0.1");
  EXPECT_EQ(Spelled(1e23), "1" + std::string(23, '0'));
  EXPECT_EQ(Spelled(-0.0), "0");
  EXPECT_EQ(Spelled(-std::numeric_limits<double>::infinity()), "-Infinity");
  EXPECT_EQ(Spelled(INT64_MIN), "-9223372036854775808");
}

TEST(Record, SpellsIntegersOfEveryLength) {
  for (int64_t power = 1; power <= INT64_MAX / 10; power *= 10) {
    for (const int64_t value : {power - 1, power, -power, 7 * power + power / 3})
      EXPECT_EQ(Spelled(value), std::to_string(value));
  }
  for (int64_t value = 0; value < 100'000'000; value += 9973)
    ASSERT_EQ(Spelled(value), std::to_string(value));
}

TEST(Record, ADoubleReadsBackTheSame) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 3000; ++i) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isfinite(value)) continue;
    const std::string text = Spelled(value);
    double read = 0;
    std::from_chars(text.data(), text.data() + text.size(), read, std::chars_format::fixed);
    ASSERT_EQ(read, value) << text;
    ASSERT_EQ(Read(kNumber, text), text);
  }
}

TEST(Record, ADoubleNearAShortDecimalTakesItsShortestDigits) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 3000; ++i) {
    const auto digits = static_cast<double>(static_cast<int64_t>(random()) >> (8 + random() % 56));
    const double near = digits / std::pow(10, random() % 9);
    for (const double value : {near, std::nextafter(near, 0)}) {
      char text[32];
      const char* end =
          std::to_chars(text, std::end(text), value, std::chars_format::scientific).ptr;
      ASSERT_EQ(Spelled(value), Read(kNumber, {text, end}));
    }
  }
}

TEST(Record, SpellsBoolsAndBytes) {
  ExpectSpellings(kBool,
                  {{"t", "true"},
                   {"True", "true"},
                   {"1", "true"},
                   {"F", "false"},
                   {"FALSE", "false"},
                   {"0", "false"}},
                  {"", "2", "ye", "tr", "1.0"});
  ExpectSpellings(kHex, {{"\\x4a4B", "JK"}, {"0x4a", "J"}, {"4a", "J"}, {"\\x", ""}},
                  {"4", "4g", "x4a", "4a 4b"});
}

TEST(Record, SpellsDatesAndTimes) {
  ExpectSpellings(kDate, {{"2024-02-29", "2024-02-29"}, {"0001-01-01", "0001-01-01"}},
                  {"2023-02-29", "001-01-01", "2026-1-31", "01/02/2026", "2026-01-31 00:00:00"});
  ExpectSpellings(
      kTimestamp,
      {{"2026-01-31T09:05:00.120Z", "2026-01-31 09:05:00.12"},
       {"2026-01-31 09:05:00.000", "2026-01-31 09:05:00"},
       {"2026-01-01 00:30:00+01", "2025-12-31 23:30:00"},
       {"2024-02-28 23:00:00-0130", "2024-02-29 00:30:00"},
       {"1969-12-31 23:59:59.5+00:00", "1969-12-31 23:59:59.5"},
       {"1900-01-01 00:00:00+00:19:32", "1899-12-31 23:40:28"},
       {"2026-01-31 09:05:00 UTC", "2026-01-31 09:05:00"},
       {"2026-01-31 09:05:00.000 -0100", "2026-01-31 10:05:00"},
       {"0001-01-01 00:00:00+01", "0000-12-31 23:00:00"},
       {"9999-12-31 23:00:00-01", "10000-01-01 00:00:00"},
       {"2026-01-31", "2026-01-31 00:00:00"}},
      {"2026-01-31 24:00:00", "2026-01-31 09:05:60", "2026-01-31 09:05:00 CET",
       "2026-01-31 09:05:00 UTC+1", "2026-01-31 09:05:00.", "9999999-12-31 23:00:00-01"});
  EXPECT_EQ(ValueOf(Record().AddDate("v", -1)), "1969-12-31");
  EXPECT_EQ(ValueOf(Record().AddDate("v", 2932897)), "10000-01-01");
  EXPECT_EQ(ValueOf(Record().AddDate("v", INT64_MAX)), "refused");
  EXPECT_EQ(ValueOf(Record().AddTimestamp("v", 0, -1)), "1969-12-31 23:59:59.999999999");
  EXPECT_EQ(ValueOf(Record().AddTimestamp("v", INT64_MAX, INT64_MAX)), "refused");
}

}  // namespace
}  // namespace curvesum
