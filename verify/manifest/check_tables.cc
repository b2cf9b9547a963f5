#include "curvesum/verify/manifest/check_tables.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/job/readings.h"
#include "curvesum/verify/job/table_flags.h"
#include "curvesum/verify/job/table_pairs.h"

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

absl::StatusOr<input::TableList> TablesOf(input::Dataset& database, const CheckOptions& options,
                                          bool against_narrow) {
  CURVESUM_ASSIGN_OR_RETURN(input::TableList list, database.Tables());
  CURVESUM_RETURN_IF_ERROR(RequireComplete(list, against_narrow));
  CURVESUM_RETURN_IF_ERROR(RequireKnownNames(list.tables, options.flags.recipe.input));
  return list;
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

  // A plain line does not say which release wrote it.
  std::array<input::TableList, 2> lists = {
      {{.narrow = !entries[0].recipe || entries[0].recipe->input.narrow}}};
  for (const size_t i : chosen)
    lists[0].tables.push_back(
        {.name = expected[i], .schema = entries[i].schema, .on_path = !entries[i].schema.empty()});
  // The manifest's own choice of tables holds, unless the user makes another.
  const absl::StatusOr<std::unique_ptr<input::Dataset>> database = input::Dataset::Find(
      *options.against,
      {.flags = Override(entries[0].recipe.value_or(Recipe()), options.flags).input});
  absl::StatusOr<input::TableList> found =
      database.ok() ? TablesOf(**database, options, lists[0].narrow) : database.status();
  if (!found.ok()) return At(input::InputName(*options.against), found.status());
  lists[1] = *std::move(found);

  const TablePairs tables = PairTables(lists);
  for (const TablePair& pair : tables.pairs) {
    const auto& [name, indexes] = pair;
    const ManifestEntry* entry = indexes[0] ? &entries[chosen[*indexes[0]]] : nullptr;
    Verdict verdict = OnlyOneHasIt(
        **database, name,
        entry == nullptr ? "the manifest has no such table" : "the database has no such table");
    if (entry != nullptr && indexes[1]) {
      const input::TableOutline& outline = lists[1].tables[*indexes[1]];
      CheckOptions own = options;
      own.flags = FlagsOfTable(options.flags, outline);
      CURVESUM_ASSIGN_OR_RETURN(verdict, CheckEntry(*entry, own, **database, outline));
    }
    if (&pair == &tables.pairs.back())
      std::ranges::copy(tables.not_compared, std::back_inserter(verdict.not_compared));
    CURVESUM_RETURN_IF_ERROR(sink(entry, verdict));
    if (verdict.kind == Verdict::Kind::kUnreadable) break;
  }
  return absl::OkStatus();
}

}  // namespace curvesum::verify
