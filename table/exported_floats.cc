#include "curvesum/table/exported_floats.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "curvesum/record/spelling.h"

namespace curvesum::table {
namespace {

template <typename Float>
std::optional<Float> Nearest(std::string_view number) {
  Float value = 0;
  if (std::from_chars(number.data(), number.data() + number.size(), value).ec != std::errc() ||
      !std::isfinite(value))
    return std::nullopt;
  return value;
}

template <typename Float>
std::string_view Shortest(Float value, std::string& room) {
  char* const out = record::RoomFor({}, room);
  return {out, record::SpellFloat(value, out)};
}

// By how many units of its last digit `number` misses the value rounded to as many digits. It is
// large if there are more than any engine writes.
int64_t Miss(std::string_view number, double value) {
  const size_t first = number.find_first_of("123456789");
  const size_t last = number.find_last_of("123456789");
  const auto digits_of = [](std::string_view text, int& count) {
    uint64_t digits = 0;
    for (const char c : text) {
      if (!absl::ascii_isdigit(c)) continue;
      digits = 10 * digits + (c - '0');
      ++count;
    }
    return static_cast<int64_t>(digits);
  };
  int count = 0;
  if (first == std::string_view::npos) return 0;
  const int64_t written = digits_of(number.substr(first, last + 1 - first), count);
  if (count > std::numeric_limits<double>::max_digits10) return INT64_MAX;
  std::array<char, 32> room;
  const std::string_view rounded(
      room.data(),
      std::to_chars(room.begin(), room.end(), value, std::chars_format::scientific, count - 1).ptr);
  return std::abs(written - digits_of(rounded.substr(0, rounded.find('e')), count));
}

// PostgreSQL takes more digits where the shortest lie just halfway to the next float.
template <typename Float>
std::string_view BehindPostgres(std::string_view number, std::string& room) {
  if (number.size() <= std::numeric_limits<Float>::digits10 || absl::StrContains(number, '.'))
    return number;
  const std::optional<Float> value = Nearest<Float>(number);
  if (!value) return number;
  const std::string_view shortest = Shortest(*value, room);
  if (shortest == number) return number;
  const long double written = Nearest<long double>(shortest).value_or(0);
  const long double next =
      std::nextafter(*value, static_cast<Float>(written < *value ? -INFINITY : INFINITY));
  return 2 * written == next + *value && Miss(number, *value) == 0 ? shortest : number;
}

// SQLite writes 17 digits if 15 are too few, and the last may be off by one.
std::string_view BehindSqlite(std::string_view number, std::string& room) {
  if (number.size() <= std::numeric_limits<double>::digits10) return number;
  const std::optional<double> value = Nearest<double>(number);
  if (!value) return number;
  const std::string_view shortest = Shortest(*value, room);
  return shortest == number || Miss(number, *value) <= 1 ? shortest : number;
}

// The JSON of MySQL and of DuckDB has a float32 as the double that it is.
std::string_view BehindDouble(std::string_view number, std::string& room) {
  if (number.size() <= std::numeric_limits<float>::digits10) return number;
  const std::optional<float> value = Nearest<float>(number);
  return value && Shortest(double{*value}, room) == number ? Shortest(*value, room) : number;
}

}  // namespace

std::string_view FloatBehind(std::string_view number, const OwnType& type, Engine engine,
                             std::string& room) {
  switch (engine) {
    case Engine::kPostgresql:
      if (type.float_bits == 32) return BehindPostgres<float>(number, room);
      return type.float_bits == 64 ? BehindPostgres<double>(number, room) : number;
    case Engine::kSqlite:
      return BehindSqlite(number, room);
    case Engine::kMysql:
    case Engine::kDuckdb:
      return type.float_bits == 32 ? BehindDouble(number, room) : number;
    default:
      return number;
  }
}

}  // namespace curvesum::table
