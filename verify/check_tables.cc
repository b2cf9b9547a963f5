#include "curvesum/verify/check_tables.h"

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/bytes/names.h"
#include "curvesum/input/databases/address.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/table_flags.h"
#include "curvesum/verify/table_pairs.h"

namespace curvesum::verify {
namespace {

std::optional<std::string> TableOf(const ManifestEntry& entry) {
  if (entry.recipe || entry.paths.empty()) return entry.table;
  return input::DatabaseAddress::Parse(entry.paths.front())
      .value_or(input::DatabaseAddress())
      .table;
}

Verdict OnlyOneHasIt(const input::Dataset& database, const std::string& table, std::string why) {
  return {.kind = Verdict::Kind::kMismatch,
          .paths = {database.name() + input::FragmentFor(table)},
          .differences = {std::move(why)}};
}

absl::StatusOr<std::vector<input::TableOutline>> TablesOf(input::Dataset& database,
                                                          const ManifestEntry& first,
                                                          const CheckOptions& options) {
  // The manifest's own choice of tables holds, unless the user makes another.
  const input::InputOptions chosen = Override(first.recipe.value_or(Recipe()), options.flags).input;
  CURVESUM_ASSIGN_OR_RETURN(std::vector<input::TableOutline> tables,
                            database.Tables(chosen.database));
  CURVESUM_RETURN_IF_ERROR(RequireKnownNames(tables, options.flags.recipe.input));
  return tables;
}

}  // namespace

bool IsAgainstManyTables(const CheckOptions& options) {
  if (!options.against || !input::Dataset::NamesADatabase(*options.against)) return false;
  const absl::StatusOr<input::DatabaseAddress> address =
      input::DatabaseAddress::Parse(*options.against);
  return !options.flags.recipe.input.database.query && (!address.ok() || !address->table);
}

absl::Status CheckTables(std::span<const ManifestEntry> entries, const CheckOptions& options,
                         const VerdictSink& sink) {
  if (entries.size() == 1 && (entries[0].total || entries[0].paths.empty())) {
    CURVESUM_ASSIGN_OR_RETURN(const Verdict verdict, CheckEntry(entries[0], options));
    return sink(entries.data(), verdict);
  }
  std::vector<std::string> expected;
  for (const ManifestEntry& entry : entries) {
    const std::optional<std::string> table = TableOf(entry);
    if (!table)
      return absl::InvalidArgumentError(
          "a digest names no table; add #TABLE to the URL of --against, or pass --query");
    expected.push_back(*table);
  }
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<size_t> chosen,
                            ChooseAmong(expected, options.flags.recipe.input.database));

  const std::string place = input::InputName(*options.against);
  const absl::StatusOr<std::unique_ptr<input::Dataset>> database =
      input::Dataset::Find(*options.against, {});
  const absl::StatusOr<std::vector<input::TableOutline>> tables =
      database.ok() ? TablesOf(**database, entries[0], options) : database.status();
  if (!tables.ok()) return At(place, tables.status());
  std::array<std::vector<std::string>, 2> names;
  for (const size_t i : chosen) names[0].push_back(expected[i]);
  for (const input::TableOutline& table : *tables) names[1].push_back(table.name);

  for (const auto& [name, places] : PairTables(names)) {
    const ManifestEntry* entry = places[0] ? &entries[chosen[*places[0]]] : nullptr;
    if (entry == nullptr || !places[1]) {
      CURVESUM_RETURN_IF_ERROR(
          sink(entry, OnlyOneHasIt(**database, name,
                                   entry == nullptr ? "the manifest has no such table"
                                                    : "the database has no such table")));
      continue;
    }
    const input::TableOutline& outline = (*tables)[*places[1]];
    CheckOptions own = options;
    own.flags.recipe.input.database = {};
    own.flags.recipe.input.table.choice =
        ChoiceFor(outline, options.flags.recipe.input.table.choice);
    if (own.flags.recipe.input.table.choice.columns.empty()) own.flags.names.erase("columns");
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<input::Dataset> table,
                              (*database)->Table(outline.name));
    CURVESUM_ASSIGN_OR_RETURN(const Verdict verdict, CheckEntry(*entry, own, std::move(table)));
    CURVESUM_RETURN_IF_ERROR(sink(entry, verdict));
    if (verdict.kind == Verdict::Kind::kUnreadable) break;
  }
  return absl::OkStatus();
}

}  // namespace curvesum::verify
