#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/record/json_parser.h"
#include "curvesum/record/json_writer.h"
#include "curvesum/record/spelling.h"
#include "curvesum/tests/record/naive_json.h"
#include "curvesum/tests/record/random_json.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"

namespace curvesum::record {
namespace {

using testing::NaiveJsonSpelling;
using testing::RandomJson;

// With a new room, and a copy whose ends a sanitizer can see.
std::optional<std::string> Spelled(std::string_view json, size_t most_bytes = kMaxRowBytes) {
  const std::vector<char> exact(json.begin(), json.end());
  std::string room;
  return std::optional<std::string>(RespellJson({exact.data(), exact.size()}, room, most_bytes));
}

TEST(RespellJson, AgreesWithTheNaiveReader) {
  RandomJson random(1);
  std::string used_room;
  int refused = 0;
  for (int i = 0; i < 4000; ++i) {
    const std::string json = random.Value(i % 4);
    const std::optional<std::string> expected = NaiveJsonSpelling(json);
    ASSERT_TRUE(expected) << json;
    ASSERT_EQ(Spelled(json), expected) << json;
    ASSERT_EQ(RespellJson(json, used_room, kMaxRowBytes), expected) << json;
    for (int j = 0; j < 4; ++j) {
      const std::string damaged = random.Damaged(json);
      ASSERT_EQ(Spelled(damaged), NaiveJsonSpelling(damaged)) << damaged;
      refused += Spelled(damaged) ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 8000);
}

TEST(RespellJson, LimitsTheDepth) {
  const auto nested = [](size_t depth) { return std::string(depth, '[').append(depth, ']'); };
  EXPECT_EQ(Spelled(nested(kMaxJsonDepth)), nested(kMaxJsonDepth));
  EXPECT_EQ(Spelled(nested(kMaxJsonDepth + 1)), std::nullopt);
}

TEST(RespellJson, LimitsWhatExponentsAdd) {
  for (const size_t exponent : {1, 30, 1000}) {
    const std::string json = absl::StrCat(R"([1e)", exponent, R"(, "\"1e900", 1E-)", exponent, "]");
    EXPECT_EQ(Spelled(json, json.size() + 2 * exponent), NaiveJsonSpelling(json));
    EXPECT_EQ(Spelled(json, json.size() + 2 * exponent - 1), std::nullopt);
  }
  EXPECT_EQ(Spelled("[1e0, true]", 0), "[1,true]");
}

TEST(RespellJson, RefusesExponentsBeforeTheyTakeMemory) {
  std::string json = "[0";
  for (int i = 0; i < 1000; ++i) json += ",1e1000";
  std::string room;
  EXPECT_EQ(RespellJson(json + "]", room, 900'000), std::nullopt);
  EXPECT_LT(room.size(), 3 * json.size());
}

TEST(JsonWriter, EscapesAndSortsAsTheNaiveReaderDoes) {
  RandomJson random(2);
  for (int i = 0; i < 1000; ++i) {
    std::string room;
    JsonWriter writer(room);
    std::string json;
    writer.BeginObject();
    for (size_t left = 1 + random.Below(30); left > 0; --left) {
      const std::string name = random.String();
      const std::string value = random.String();
      absl::StrAppend(&json, json.empty() ? "{" : ",", name, ":", value);
      writer.Name(nlohmann::json::parse(name).get<std::string>());
      const auto text = nlohmann::json::parse(value).get<std::string>();
      const std::string padded = text + std::string(kShortBytes, 'x');
      if (i % 2 == 0 || !writer.ShortString({padded.data(), text.size()}))
        writer.Value(ValueType::kText, text);
    }
    writer.End();
    ASSERT_EQ(writer.spelling(), NaiveJsonSpelling(json + "}")) << json;
  }
}

}  // namespace
}  // namespace curvesum::record
