#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_VALUES_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_VALUES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "curvesum/table/own_type.h"
#include "curvesum/table/spelled_rows.h"

namespace curvesum::input {

// For a type that is built in and that needs no look at the catalogue.
std::optional<table::OwnType> TypeOfOid(uint32_t oid);

table::OwnType ArrayOf(table::OwnType element, char delimiter);

// `modifier` is the column's, which for a numeric holds its scale.
table::OwnType WithModifier(table::OwnType type, int modifier);

// Sets a cell of the last row from the text that PostgreSQL prints. A value that has no spelling
// stays as it is. `room` is written over.
void SpellPrinted(const table::OwnType& type, std::string_view text, size_t cell,
                  table::SpelledRows& rows, std::array<std::string, 2>& room);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_VALUES_H_
