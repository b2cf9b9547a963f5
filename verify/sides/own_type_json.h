// The keys by which sketches and manifests say which type a source declared for a column, if it
// did.

#ifndef CURVESUM_VERIFY_SIDES_OWN_TYPE_JSON_H_
#define CURVESUM_VERIFY_SIDES_OWN_TYPE_JSON_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/base/json_text.h"
#include "curvesum/record/type_names.h"
#include "curvesum/table/carried_type.h"

namespace curvesum::verify {

inline void AddOwnType(const std::optional<table::OwnType>& type, Json& column) {
  if (type) column["own_type"] = record::NameOf(type->type);
  if (type && type->integer) column["integer"] = true;
  if (type && type->float_bits != 0) column["float_bits"] = type->float_bits;
}

inline std::optional<table::OwnType> ReadOwnType(const JsonCursor& column) {
  const JsonCursor name = column["own_type"];
  if (!name.present()) return std::nullopt;
  const JsonCursor integer = column["integer"];
  const int bits = column["float_bits"].present() ? column["float_bits"].Count() : 0;
  if (bits != 0 && bits != 32 && bits != 64) column["float_bits"].Refuse("expected 32 or 64");
  const absl::StatusOr<ValueType> type = record::TypeNamed(name.String());
  if (!type.ok()) name.Refuse(type.status().message());
  return table::OwnType{type.value_or(ValueType()), integer.present() && integer.Bool(),
                        static_cast<uint8_t>(bits)};
}

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_OWN_TYPE_JSON_H_
