// The keys by which sketches and manifests say which type a source declared for a column, if it
// did.

#ifndef CURVESUM_VERIFY_SIDES_OWN_TYPE_JSON_H_
#define CURVESUM_VERIFY_SIDES_OWN_TYPE_JSON_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/base/json_text.h"
#include "curvesum/base/names.h"
#include "curvesum/input/options/stored_flags.h"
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

// A sketch also has the rest of a type, which only a diff needs. Deeper parts count as mere JSON.
inline void AddTypeDetails(const table::OwnType& type, Json& column, int depth = 0) {
  constexpr int kMostDepth = 24;
  if (depth == kMostDepth) return;
  if (type.engine != table::Engine::kNone)
    column["engine"] = table::kEngineNames[static_cast<size_t>(type.engine)];
  if (type.form != table::OwnType::Form::kPlain)
    column["form"] = table::OwnType::kFormNames[static_cast<size_t>(type.form)];
  if (type.size != 0) column["size"] = type.size;
  if (!type.pattern.empty()) column["pattern"] = JsonBytes(type.pattern);
  for (const table::OwnType& part : type.parts) {
    Json json = {{"name", JsonBytes(part.name)}};
    AddOwnType(part, json);
    AddTypeDetails(part, json, depth + 1);
    column["parts"].push_back(std::move(json));
  }
}

// An engine or a form of a later release is passed over, as its other keys would be.
inline std::optional<table::OwnType> ReadTypeWithDetails(const JsonCursor& column) {
  std::optional<table::OwnType> type = ReadOwnType(column);
  if (!type) return type;
  const auto read = [&]<typename Enum>(const char* key, const auto& names, Enum& value) {
    if (column[key].present())
      value = EnumeratorNamed<Enum>(names, column[key].String()).value_or(value);
  };
  read("engine", table::kEngineNames, type->engine);
  read("form", table::OwnType::kFormNames, type->form);
  if (column["size"].present()) type->size = static_cast<uint8_t>(column["size"].Count());
  if (column["pattern"].present()) type->pattern = input::ReadBytes(column["pattern"]);
  if (!column["parts"].present()) return type;
  for (const JsonCursor& part : column["parts"].Items()) {
    type->parts.push_back(ReadTypeWithDetails(part).value_or(table::OwnType()));
    type->parts.back().name = input::ReadBytes(part["name"]);
  }
  return type;
}

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_OWN_TYPE_JSON_H_
