#include "curvesum/verify/diff/type_limits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>

#include "absl/strings/match.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/native_type.h"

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
  const bool is_unsigned = type.is_unsigned();
  if (const std::optional<int> bits = type.IntegerBits()) return IntegerOf(*bits, is_unsigned);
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

std::optional<Limits> LimitsOf(table::Engine engine, const NativeType& type) {
  if (engine == table::Engine::kSqlite) return LimitsInSqlite(type);
  const bool mysql = engine == table::Engine::kMysql;
  const double length = type.Number(0, kNoLimit);
  if (type.IsAny({"char", "varchar", "character", "character varying", "bpchar"}))
    return Limits{Family::kText, {length}};
  if (type.IsAny({"binary", "varbinary", "bytea"})) return Limits{Family::kBytes, {length}};
  if (type.IsAny({"bit", "bit varying"})) return Limits{Family::kBits, {length}};
  for (const auto& [ending, family] :
       {std::pair("text", Family::kText), std::pair("blob", Family::kBytes)}) {
    if (const std::optional<double> bytes = type.MysqlBytes(ending))
      return Limits{family, {mysql ? std::min(*bytes, kNoLimit) : kNoLimit}};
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

bool IsNarrowing(table::Engine from_engine, std::string_view from, table::Engine to_engine,
                 std::string_view to) {
  const NativeType old_type(from);
  const NativeType new_type(to);
  const std::optional<Limits> had = LimitsOf(from_engine, old_type);
  const std::optional<Limits> has = LimitsOf(to_engine, new_type);
  return had && has && had->family == has->family && old_type.is_array == new_type.is_array &&
         !std::ranges::equal(had->most, has->most, std::less_equal());
}

}  // namespace curvesum::verify
