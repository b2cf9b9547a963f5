// Finds tables by the names that users give.

#ifndef CURVESUM_INPUT_ENGINES_CATALOGUE_H_
#define CURVESUM_INPUT_ENGINES_CATALOGUE_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/options/options.h"

namespace curvesum::input {

// By the name that is shown or by `schema.table`: spelled exactly, or else in another letter case.
// Fails if there is none, or several.
absl::StatusOr<CatalogueEntry> FindTable(std::span<const CatalogueEntry> catalogue,
                                         std::string_view name);

// Whether --tables names each table that is wanted, so that no other can be missed.
bool ChoosesByName(const InputOptions& options);

// The tables that --tables and --exclude-tables choose, by names, loose names and patterns. One
// that none has is passed over, since the other side of a diff may have it.
absl::StatusOr<ChosenTables> ChooseTables(std::span<const CatalogueEntry> catalogue,
                                          const InputOptions& options);

// The same among stored tables, as indexes of their names. Fails if a name is there twice.
absl::StatusOr<std::vector<size_t>> ChooseAmong(std::span<const std::string> names,
                                                const InputOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_CATALOGUE_H_
