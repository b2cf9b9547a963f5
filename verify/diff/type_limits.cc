#include "curvesum/verify/diff/type_limits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace curvesum::verify {
namespace {

enum class Family : uint8_t { kNumber, kText, kBytes, kBits, kInstant, kDuration };

// How much a type holds. For a number: the bits above zero, below zero, after the point, and in
// all. For a time: its digits of a second, where a date has -1, and the rank of its range.
struct Limits {
  Family family;
  std::array<double, 4> most;
};

// No engine sends a longer value, so the types that go beyond it are alike.
constexpr double kNoLimit = 1e9;

// As `decimal(10,2) unsigned`.
struct NativeType {
  explicit NativeType(std::string_view native) : text(absl::AsciiStrToLower(native)) {
    is_array = text.ends_with("[]");
    name = text.substr(0, text.find_first_of("(["));
    for (const std::string_view more : {" unsigned", " zerofill", " with"})
      name.resize(std::min(name.size(), name.find(more)));
    const size_t open = text.find('(');
    if (open == std::string::npos) return;
    for (const std::string_view part :
         absl::StrSplit(std::string_view(text).substr(open + 1, text.find(')') - open - 1), ',')) {
      if (int number = 0; absl::SimpleAtoi(part, &number)) numbers.push_back(number);
    }
  }

  double Number(size_t i, double otherwise) const {
    return i < numbers.size() ? numbers[i] : otherwise;
  }
  bool IsAny(std::initializer_list<std::string_view> names) const {
    return std::ranges::count(names, name) != 0;
  }

  std::string text;
  std::string name;
  std::vector<double> numbers;
  bool is_array;
};

Limits IntegerOf(double bits, bool is_unsigned) {
  if (is_unsigned) return {Family::kNumber, {bits, 0, 0, bits}};
  return {Family::kNumber, {bits - 1, bits - 1, 0, bits - 1}};
}

constexpr Limits kFloat = {Family::kNumber, {128, 128, 149, 24}};
constexpr Limits kDouble = {Family::kNumber, {1024, 1024, 1074, 53}};

// SQLite enforces no declared size, so only what its affinities store counts.
std::optional<Limits> LimitsInSqlite(const NativeType& type) {
  if (absl::StrContains(type.name, "int")) return IntegerOf(64, false);
  if (type.IsAny({"real", "float", "double", "double precision"})) return kDouble;
  if (type.IsAny({"text", "clob"})) return Limits{Family::kText, {kNoLimit}};
  if (type.name == "blob") return Limits{Family::kBytes, {kNoLimit}};
  return std::nullopt;
}

std::optional<Limits> LimitsOfNumber(const NativeType& type) {
  const bool is_unsigned = absl::StrContains(type.text, "unsigned");
  constexpr std::pair<std::string_view, double> kIntegers[] = {{"tinyint", 8},    {"smallint", 16},
                                                               {"mediumint", 24}, {"int", 32},
                                                               {"integer", 32},   {"bigint", 64}};
  for (const auto& [name, bits] : kIntegers) {
    if (type.name == name) return IntegerOf(bits, is_unsigned);
  }
  if (type.IsAny({"real", "float"})) return kFloat;
  if (type.IsAny({"double", "double precision"})) return kDouble;
  if (!type.IsAny({"numeric", "decimal"})) return std::nullopt;
  if (type.numbers.empty())
    return Limits{Family::kNumber, {kNoLimit, kNoLimit, kNoLimit, kNoLimit}};
  const double digit = std::log2(10);
  const double whole = (type.numbers[0] - type.Number(1, 0)) * digit;
  return Limits{
      Family::kNumber,
      {whole, is_unsigned ? 0 : whole, type.Number(1, 0) * digit, type.numbers[0] * digit}};
}

std::optional<Limits> LimitsOf(std::string_view engine, const NativeType& type) {
  if (engine == "sqlite") return LimitsInSqlite(type);
  const bool mysql = engine == "mysql";
  const double length = type.Number(0, kNoLimit);
  if (type.IsAny({"char", "varchar", "character", "character varying", "bpchar"}))
    return Limits{Family::kText, {length}};
  if (type.IsAny({"binary", "varbinary", "bytea"})) return Limits{Family::kBytes, {length}};
  if (type.IsAny({"bit", "bit varying"})) return Limits{Family::kBits, {length}};
  const std::pair<std::string_view, double> sizes[] = {
      {"tiny", 255}, {"", mysql ? 65535 : kNoLimit}, {"medium", 16777215}, {"long", kNoLimit}};
  for (const auto& [size, bytes] : sizes) {
    if (type.name == std::string(size) + "text") return Limits{Family::kText, {bytes}};
    if (type.name == std::string(size) + "blob") return Limits{Family::kBytes, {bytes}};
  }
  const double digits = type.Number(0, mysql ? 0 : 6);
  if (type.name == "date") return Limits{Family::kInstant, {-1, 1}};
  if (type.name == "time") return Limits{Family::kDuration, {digits}};
  if (type.name.starts_with("interval")) return Limits{Family::kDuration, {digits}};
  if (type.name == "datetime") return Limits{Family::kInstant, {digits, 1}};
  // MySQL's ends in 2038.
  if (type.name == "timestamp") return Limits{Family::kInstant, {digits, mysql ? 0.0 : 1.0}};
  return LimitsOfNumber(type);
}

}  // namespace

bool IsNarrowing(std::string_view from_engine, std::string_view from, std::string_view to_engine,
                 std::string_view to) {
  const NativeType old_type(from);
  const NativeType new_type(to);
  const std::optional<Limits> had = LimitsOf(from_engine, old_type);
  const std::optional<Limits> has = LimitsOf(to_engine, new_type);
  return had && has && had->family == has->family && old_type.is_array == new_type.is_array &&
         !std::ranges::equal(had->most, has->most, std::less_equal());
}

}  // namespace curvesum::verify
