#ifndef CURVESUM_RECORD_TYPE_NAMES_H_
#define CURVESUM_RECORD_TYPE_NAMES_H_

#include <array>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/base/names.h"
#include "curvesum/record/value_type.h"

namespace curvesum::record {

// What users call the types, in the order of the enumerators.
inline constexpr std::array<std::string_view, 18> kTypeNames = {
    "text",    "number",  "bool",    "date",     "timestamp", "hex",
    "float32", "float64", "time",    "interval", "uuid",      "base64",
    "char",    "json",    "epoch-s", "epoch-ms", "epoch-us",  "epoch-ns"};

inline std::string_view NameOf(ValueType type) { return kTypeNames[static_cast<size_t>(type)]; }

inline absl::StatusOr<ValueType> TypeNamed(std::string_view name) {
  return EnumeratorNamed<ValueType>(kTypeNames, name);
}

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_TYPE_NAMES_H_
