#include "curvesum/invert/optimizer/measure/cost_file.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/invert/plans/files.h"
#include "curvesum/invert/plans/json.h"

namespace curvesum::optimizer {
namespace {

using internal::JsonNumber;
using internal::PlanKey;

constexpr internal::JsonFormat kFormat = {.name = "curvesum-costs", .version = 1};

double ReadAmount(const JsonCursor& cursor) {
  const double value = cursor.Number();
  if (value < 0 || value > kMaxCost) cursor.Refuse(absl::StrCat("must be from 0 to ", kMaxCost));
  return value;
}

TableKind ReadKind(const JsonCursor& cursor, internal::PlanUse use) {
  TableKind kind;
  kind.block_bits = cursor["block_bits"].Count();
  kind.bytes = cursor["bytes"].Count();
  for (const JsonCursor& cost : cursor["lookup"].Items())
    kind.lookup_costs.push_back(cost.Number());
  if (const JsonCursor overlap = cursor["overlap"]; overlap.present())
    kind.overlap = overlap.Number();
  if (kind.block_bits != 0 && use != internal::PlanUse::kVariableTime) {
    cursor.Refuse("look-up tables are not constant-time, so the block size must be 0");
  }
  return kind;
}

Costs ReadCosts(const JsonCursor& entry, const PlanKey& key) {
  Costs costs;
  costs.model.multiply = entry["multiply"].Number();
  costs.model.square = entry["square"].Number();
  costs.overhead = ReadAmount(entry["overhead"]);
  costs.uncertainty = ReadAmount(entry["uncertainty"]);
  for (const JsonCursor& kind : entry["tables"].Items()) {
    costs.model.tables.push_back(ReadKind(kind, key.use));
  }
  if (const absl::Status fault = ValidateCostModel(costs.model); !fault.ok()) {
    entry.Refuse(absl::StrCat(Describe(key), ": ", fault.message()));
  }
  return costs;
}

void AppendKind(std::string* out, const TableKind& kind) {
  const auto append = [](std::string* list, double cost) { *list += JsonNumber(cost); };
  absl::StrAppend(out, "\n    {\"block_bits\": ", kind.block_bits, R"(, "bytes": )", kind.bytes,
                  R"(, "overlap": )", JsonNumber(kind.overlap), R"(, "lookup": [)",
                  absl::StrJoin(kind.lookup_costs, ", ", append), "]}");
}

void AppendEntry(std::string* out, const std::pair<const PlanKey, Costs>& entry) {
  const auto& [key, costs] = entry;
  absl::StrAppend(out, "\n  {", JsonMembers(key),
                  ",\n   \"multiply\": ", JsonNumber(costs.model.multiply), R"(, "square": )",
                  JsonNumber(costs.model.square), R"(, "overhead": )", JsonNumber(costs.overhead),
                  R"(, "uncertainty": )", JsonNumber(costs.uncertainty), R"(, "tables": [)",
                  absl::StrJoin(costs.model.tables, ",", AppendKind), "]}");
}

}  // namespace

absl::StatusOr<CostFile> ParseCostFile(std::string_view json) {
  CostFile file;
  const absl::Status status = ReadJson(json, kFormat, [&](const JsonCursor& root) {
    file.cpu = root["cpu"].String();
    for (const JsonCursor& entry : root["costs"].Items()) {
      const PlanKey key = internal::ReadKey(entry);
      if (!file.costs.emplace(key, ReadCosts(entry, key)).second) {
        entry.Refuse(absl::StrCat("a second entry for ", Describe(key)));
      }
    }
  });
  if (!status.ok()) return status;
  return file;
}

absl::StatusOr<CostFile> ReadCostFile(const std::string& path) {
  return internal::ParseFile(path, ParseCostFile);
}

std::string FormatCostFile(const CostFile& file) {
  return absl::StrCat("{", JsonMembers(kFormat), ",\n \"cpu\": ", internal::JsonString(file.cpu),
                      ",\n \"costs\": [", absl::StrJoin(file.costs, ",", AppendEntry), "\n]}\n");
}

absl::StatusOr<Costs> CostsFor(const CostFile& file, const PlanKey& key) {
  if (const auto found = file.costs.find(key); found != file.costs.end()) return found->second;
  std::set<std::string_view> backends;
  std::set<int> fields;
  std::set<std::string_view> uses;
  for (const auto& [other, costs] : file.costs) {
    backends.insert(NameOf(other.backend));
    fields.insert(other.m);
    if (other.backend == key.backend && other.m == key.m) uses.insert(NameOf(other.use));
  }
  if (!uses.empty()) {
    return absl::NotFoundError(
        absl::StrCat("no costs for ", Describe(key), "; pass --use ", absl::StrJoin(uses, " or ")));
  }
  return absl::NotFoundError(absl::StrCat("no costs for ", Describe(key), "; the back ends are [",
                                          absl::StrJoin(backends, ", "), "] and the fields [",
                                          absl::StrJoin(fields, ", "), "]"));
}

}  // namespace curvesum::optimizer
