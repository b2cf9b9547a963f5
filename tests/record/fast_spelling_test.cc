// The quick ways to spell usual values must agree with the general ones.

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>
#include <random>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "curvesum/record/short_values.h"
#include "curvesum/record/spelling.h"
#include "curvesum/tests/record/naive_json.h"
#include "curvesum/tests/record/random_json.h"
#include "gtest/gtest.h"

namespace curvesum::record {
namespace {

template <typename Spell>
std::string Spelled(Spell spell) {
  std::array<char, kSpellingRoom> room = {};
  char* const end = spell(room.data());
  return end == nullptr ? "none" : std::string(room.data(), end);
}

std::string General(ValueType type, std::string_view text) {
  std::string room;
  return std::string(Respelled(type, text, room).value_or("none"));
}

// Returns whether the quick way took the text. The bytes after it must not matter.
bool ExpectUsualIsRight(ValueType type, const std::string& text, char after) {
  const std::string padded = text + std::string(kShortBytes, after);
  const std::string_view usual = UsualSpelling(type, {padded.data(), text.size()});
  if (usual.empty()) return false;
  // The general way for numbers starts with the quick one.
  EXPECT_EQ(usual,
            type == ValueType::kNumber ? testing::NaiveNumberSpelling(text) : General(type, text))
      << text;
  return true;
}

TEST(UsualSpelling, IsRightForEveryShortNumber) {
  constexpr std::string_view kAlphabet = "01-.9e/:";
  int taken = 0;
  for (int size = 0; size <= 6; ++size) {
    for (int code = 0; code < 1 << 3 * size; ++code) {
      std::string text;
      for (int i = 0; i < size; ++i) text += kAlphabet[code >> 3 * i & 7];
      taken += ExpectUsualIsRight(ValueType::kNumber, text, kAlphabet[code % 5]) ? 1 : 0;
    }
  }
  EXPECT_GT(taken, 1000);
}

TEST(UsualSpelling, IsRightForEveryChangeOfOneByte) {
  using enum ValueType;
  for (const auto& [type, text] : std::initializer_list<std::pair<ValueType, std::string>>{
           {kNumber, "-1234567.8900000"},
           {kNumber, "1000000000000000"},
           {kNumber, "-1234567890123456.78901234567800"},
           {kDate, "2023-02-28"},
           {kDate, "0001-11-30"},
           {kTimestamp, "2024-12-31 23:59:59"},
           {kTimestamp, "1000-04-10 04:00:00"},
           {kBool, "true"},
           {kBool, "False"},
           {kBool, "t"}}) {
    ASSERT_TRUE(ExpectUsualIsRight(type, text, '0')) << text;
    for (size_t at = 0; at <= text.size(); ++at) {
      ExpectUsualIsRight(type, text.substr(0, at), text[at]);
      for (int byte = 0; byte < 256; ++byte) {
        const std::string changed = std::string(text).replace(at, 1, 1, static_cast<char>(byte));
        ExpectUsualIsRight(type, changed, '\0');
      }
    }
  }
}

TEST(UsualSpelling, TakesOnlyDaysThatEveryYearHas) {
  int taken = 0;
  for (int day = 0; day < 10'000; ++day) {
    const std::string date = absl::StrFormat("2023-%02d-%02d", day / 100, day % 100);
    taken += ExpectUsualIsRight(ValueType::kDate, date, ' ') ? 1 : 0;
    taken += ExpectUsualIsRight(ValueType::kTimestamp, date + " 00:00:00", ' ') ? 1 : 0;
  }
  EXPECT_EQ(taken, 2 * 365);
}

TEST(SpellDigits, IntegersAndDecimalsAgreeWithTheirText) {
  std::mt19937_64 random(1);
  const auto expect_right = [](int64_t value) {
    ASSERT_EQ(Spelled([&](char* out) { return SpellInteger(value, out); }), absl::StrCat(value));
    for (int scale = 0; scale <= kMaxScale; ++scale) {
      ASSERT_EQ(Spelled([&](char* out) { return SpellScaled(value, scale, out); }),
                General(ValueType::kNumber, absl::StrCat(value, "e-", scale)));
    }
  };
  for (int i = 0; i < 3000; ++i) expect_right(static_cast<int64_t>(random()) >> i % 64);
  for (uint64_t power = 1; power <= INT64_MAX; power *= 10) {
    for (const int64_t step : {-1, 0, 1}) expect_right(step - static_cast<int64_t>(power));
  }
  expect_right(INT64_MIN);
  expect_right(INT64_MAX);
}

// Also reads the library's text back, as a value of `type`.
void ExpectShortestDigits(auto value, ValueType type) {
  if (!std::isfinite(value)) return;
  const std::string text = Spelled([&](char* out) {
    return std::to_chars(out, out + kSpellingRoom, value, std::chars_format::scientific).ptr;
  });
  const std::optional<std::string> expected = testing::NaiveNumberSpelling(text);
  ASSERT_EQ(Spelled([&](char* out) { return SpellFloat(value, out); }), expected);
  ASSERT_EQ(General(type, text), expected);
}

TEST(SpellDigits, FloatsHaveTheirShortestDigits) {
  std::mt19937_64 random(2);
  const auto expect_right = [](double value) {
    ExpectShortestDigits(value, ValueType::kFloat64);
    if (std::abs(value) < 1e38)
      ExpectShortestDigits(static_cast<float>(value), ValueType::kFloat32);
  };
  for (int i = 0; i < 20'000 && !HasFailure(); ++i) {
    const auto whole = static_cast<double>(static_cast<int64_t>(random()) >> (8 + i % 56));
    expect_right(whole / std::array{1.0, 100.0, 1e6, 1e7, 3.0}[i % 5]);
    // With few bits, it often lies halfway between two decimals.
    expect_right(std::ldexp(whole, -static_cast<int>(random() % 100)));
    expect_right(std::bit_cast<double>(random()));
  }
  for (int exponent = -100; exponent < 100; ++exponent) {
    for (const double power : {std::ldexp(1, exponent), std::pow(10, exponent)}) {
      for (const double towards : {0.0, power, 2 * power})
        expect_right(std::nextafter(power, towards));
    }
  }
}

TEST(RespellNumber, AgreesWithTheNaiveReader) {
  testing::RandomJson random(4);
  for (int i = 0; i < 10'000; ++i) {
    const std::string text = random.Number();
    ASSERT_EQ(General(ValueType::kNumber, text), testing::NaiveNumberSpelling(text)) << text;
  }
}

TEST(RespellNumber, DropsDigitsAsIntegersDo) {
  std::string room;
  for (int thousandths = -10'100; thousandths <= 10'100; ++thousandths) {
    const std::string text = absl::StrCat(thousandths, "e-3");
    const uint32_t places = (thousandths + 10'100) % 7 % 4;
    const int unit = std::array{1000, 100, 10, 1}[places];
    for (const bool round : {false, true}) {
      const int half = (thousandths < 0 ? -unit : unit) / 2;
      const int kept = (thousandths + (round ? half : 0)) / unit * unit;
      char* const out = RoomFor(text, room);
      ASSERT_EQ(std::string(out, RespellNumber(text, out, {places, round})),
                testing::NaiveNumberSpelling(absl::StrCat(kept, "e-3")))
          << text << " to " << places;
    }
  }
}

TEST(SpellDigits, EveryDayAroundTheUsualYearsAgreesWithTheCalendar) {
  std::mt19937 random(3);
  for (int64_t day = -26'000; day < 48'000; ++day) {
    ASSERT_EQ(Spelled([&](char* out) { return SpellDate(day, out); }),
              Spelled([&](char* out) { return SpellAnyDate(day, out); }));
    const int64_t second = day * 86'400 + (day % 3 == 0 ? -1 : static_cast<int>(random() % 86'400));
    const uint32_t unit = std::array{1U, 1000U, 1'000'000U, 1'000'000'000U}[random() % 4];
    const uint32_t nanoseconds = random() % 1'000'000'000 / unit * unit;
    ASSERT_EQ(Spelled([&](char* out) { return SpellTimestamp(second, nanoseconds, out); }),
              Spelled([&](char* out) { return SpellAnyTimestamp(second, nanoseconds, out); }));
  }
}

}  // namespace
}  // namespace curvesum::record
