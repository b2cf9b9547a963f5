#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_VALUES_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_VALUES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/record/spelling.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/carried_type.h"

namespace curvesum::input {

// How the text that PostgreSQL prints for a type is read.
struct PostgresType {
  enum class Kind : uint8_t { kScalar, kArray, kComposite };

  // For a type that is built in and has a spelling of ours.
  static std::optional<PostgresType> OfOid(uint32_t oid);

  // `modifier` is the column's, which for a numeric holds its scale.
  table::OwnType own_type(int modifier = -1) const;

  ValueType value_type = ValueType::kText;  // kJson unless it is a scalar.
  bool integer = false;
  Kind kind = Kind::kScalar;
  char delimiter = ',';                     // Of an array.
  std::vector<PostgresType> children = {};  // An array's element, or a composite's fields.
  std::string name = {};                    // As a field.
  table::OwnType::Form form = {};
  uint8_t scale_of_money = 0;
  std::string largest_money = {};
};

// An array or a composite as JSON, which lies in `room`. None if the text is no such value, or says
// more than JSON can, as the bounds of an array that does not start at 1 do, and JSON's own null
// beside NULL. `most_bytes` is as for RespellJson.
std::optional<std::string_view> SpellNested(const PostgresType& type, std::string_view text,
                                            std::string& room,
                                            size_t most_bytes = record::kMaxRowBytes);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_VALUES_H_
