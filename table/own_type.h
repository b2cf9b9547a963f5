#ifndef CURVESUM_TABLE_OWN_TYPE_H_
#define CURVESUM_TABLE_OWN_TYPE_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/record/value_type.h"

namespace curvesum::table {

// Whose exports a column may be compared with, if that makes a difference.
enum class Engine : uint8_t { kNone, kPostgresql, kMysql, kSqlite, kDuckdb };
inline constexpr std::array<std::string_view, 5> kEngineNames = {"", "postgresql", "mysql",
                                                                 "sqlite", "duckdb"};

// The type that a source itself declares for a column. Floats are numbers, and nested values JSON.
struct OwnType {
  // What the spelling alone does not tell.
  enum class Form : uint8_t {
    kPlain,
    kInstant,     // A timestamp that is in UTC, wherever it was written.
    kZeroFilled,  // A number that MySQL writes in `size` characters.
    kBits,        // MySQL's BIT, a number of `size` bits.
    kBitString,   // The text of PostgreSQL's bit and varbit.
    kSet,         // The text of MySQL's SET.
    kGeometry,    // MySQL's bytes: an SRID, and then WKB.
    kPoint,       // The text of PostgreSQL's point.
    kMoney,       // Its text in the C locale, though the amount has `size` digits after the point.
    kList,        // Of its one part. In PostgreSQL that may be in more dimensions.
    kStruct,      // Of its named parts.
    kMap,         // From its first part to its second.
  };
  static constexpr std::array<std::string_view, 12> kFormNames = {
      "",         "instant", "zero-filled", "bits", "bit string", "set",
      "geometry", "point",   "money",       "list", "struct",     "map"};

  // Whether it has the parts that its form needs. One that came from outside may not.
  bool is_list() const { return form == Form::kList && parts.size() == 1; }
  bool is_struct() const { return form == Form::kStruct; }
  bool is_map() const { return form == Form::kMap && parts.size() == 2; }
  bool is_nested() const { return is_list() || is_struct() || is_map(); }

  // Whether it is, or holds, a timestamp of no known zone.
  bool has_local_times() const {
    return (type == ValueType::kTimestamp && form != Form::kInstant) ||
           std::ranges::any_of(parts, &OwnType::has_local_times);
  }

  ValueType type = ValueType::kText;
  // These two are for a number, and for an array of nothing but numbers.
  bool integer = false;
  uint8_t float_bits = 0;  // 32 or 64 for a binary float.
  Form form = Form::kPlain;
  uint8_t size = 0;
  // How the engine writes it: a list's delimiter, unless that is a comma, or on two lines an amount
  // of money with the most digits, and its negative.
  std::string pattern = {};
  std::string name = {};  // As a part of a struct.
  std::vector<OwnType> parts = {};
  Engine engine = Engine::kNone;  // Of a whole column.

  friend bool operator==(const OwnType&, const OwnType&) = default;
};

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_OWN_TYPE_H_
