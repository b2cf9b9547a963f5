#include "curvesum/verify/manifest/check_tables.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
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
#include "curvesum/input/engines/catalogue.h"

namespace curvesum::verify {
namespace {

std::optional<std::string> TableOf(const ManifestEntry& entry) {
  if (entry.flags || entry.paths.empty()) return entry.table;
  return input::DatabaseAddress::Parse(entry.paths.front())
      .value_or(input::DatabaseAddress())
      .table;
}

}  // namespace

std::string AgainstName(const std::string& name, const input::Flags& flags) {
  return flags.has("format") ? name : input::Dataset::UrlOfFile(name).value_or(name);
}

bool IsAgainstManyTables(const CheckOptions& options) {
  if (!options.against || !input::Dataset::NamesADatabase(*options.against)) return false;
  const absl::StatusOr<input::DatabaseAddress> address =
      input::DatabaseAddress::Parse(*options.against);
  return !options.flags.has("query") && (!address.ok() || !address->table);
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
  input::Flags choice = options.flags;
  FollowRenames(options.table_renames, choice);
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<size_t> chosen,
                            input::ChooseAmong(expected, choice.options()));
  // A plain line does not say which release wrote it.
  input::TableList stored = {.narrow = !entries[0].flags || entries[0].flags->is_on("narrow")};
  for (const size_t i : chosen)
    stored.tables.push_back(
        {.name = expected[i], .schema = entries[i].schema, .on_path = !entries[i].schema.empty()});

  // The manifest's own choice of tables holds, unless the user makes another.
  input::FindOptions finding = {entries[0].flags.value_or(input::Flags())};
  finding.flags.Override(options.flags);
  FollowRenames(options.table_renames, finding.flags);
  finding.control = options.control;
  if (options.before_opening) {
    CURVESUM_ASSIGN_OR_RETURN(finding.file, options.before_opening(*options.against));
  }
  CURVESUM_ASSIGN_OR_RETURN(Operand database, FindOperand(*options.against, finding));
  database.flags = options.flags;
  CURVESUM_ASSIGN_OR_RETURN(const Job job,
                            Job::Of(std::move(stored), database, options.table_renames));
  for (const TablePair& table : job.tables()) {
    const ManifestEntry* entry = table.indexes[0] ? &entries[chosen[*table.indexes[0]]] : nullptr;
    Verdict verdict = {.kind = Verdict::Kind::kMismatch,
                       .paths = {database.name + input::FragmentFor(table.name)},
                       .differences = {entry == nullptr ? "the manifest has no such table"
                                                        : "the database has no such table"}};
    if (entry != nullptr && table.indexes[1]) {
      CURVESUM_ASSIGN_OR_RETURN(verdict, CheckEntry(*entry, options, job, table));
    } else if (const absl::Status absent = job.RequireAbsent(table); !absent.ok()) {
      verdict = {Verdict::Kind::kUnreadable, verdict.paths, absent};
    }
    if (&table == &job.tables().front())
      std::ranges::copy(job.warnings(), std::back_inserter(verdict.warnings));
    if (&table == &job.tables().back())
      std::ranges::copy(job.not_compared(), std::back_inserter(verdict.not_compared));
    CURVESUM_RETURN_IF_ERROR(sink(entry, verdict));
  }
  return absl::OkStatus();
}

}  // namespace curvesum::verify
