#include "curvesum/verify/diff/column_names.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/job/table_pairs.h"

namespace curvesum::verify {
namespace {

using record::NormalizeName;

std::vector<std::string> NamesOfColumns(const input::Schema& schema) {
  std::vector<std::string> names(schema.columns.size());
  std::ranges::transform(schema.columns, names.begin(), &input::SourceColumn::name);
  return names;
}

const std::string& OwnName(const input::SourceColumn& column) {
  return column.own_name.empty() ? column.name : column.own_name;
}

}  // namespace

input::Flags FlagsOpposite(const Operand& own, const Operand& other, const input::Schema& theirs) {
  input::Flags flags = own.flags;
  const std::vector<std::string> names = NamesOfColumns(theirs);
  flags.Set("pair_with", names);
  if (!other.side.sketch) return flags;

  input::Words renames = flags["rename"];
  input::Words may_be_absent = flags["may_be_absent"];
  const input::Words& meant = other.flags["rename"];
  for (size_t i = 0; i < meant.size(); i += 2) {
    if (!std::ranges::binary_search(names, NormalizeName(meant[i])) ||
        std::ranges::binary_search(names, NormalizeName(meant[i + 1])))
      continue;
    for (size_t j = renames.size(); j > 0; j -= 2) {
      if (NormalizeName(renames[j - 1]) == NormalizeName(meant[i + 1])) renames[j - 1] = meant[i];
    }
    renames.insert(renames.end(), {meant[i + 1], meant[i]});
    may_be_absent.insert(may_be_absent.end(), {meant[i], meant[i + 1]});
  }
  flags.Set("rename", std::move(renames));
  flags.Set("may_be_absent", std::move(may_be_absent));
  return flags;
}

void ReportPairedColumns(const std::array<input::Schema, 2>& schemas, DiffResult& result) {
  const auto& [left, right] = schemas;
  const NamePairs pairs = PairNames(NamesOfColumns(left), NamesOfColumns(right));
  const std::string place = result.table ? "table " + Quoted(result.table->name) + ": " : "";
  std::vector<std::pair<size_t, std::array<std::string, 2>>> paired;
  for (size_t i = 0; i < left.columns.size(); ++i) {
    if (!pairs.partners[i]) continue;
    const input::SourceColumn& a = left.columns[i];
    const input::SourceColumn& b = right.columns[*pairs.partners[i]];
    if (a.name != b.name) {
      result.warnings.push_back(absl::StrCat(place, "the columns ", Quoted(a.name), " and ",
                                             Quoted(b.name),
                                             " cannot pair, since a sketch keeps its names"));
    } else if (NormalizeName(OwnName(a)) != NormalizeName(OwnName(b)) &&
               LooseName(OwnName(a)) == LooseName(OwnName(b))) {
      paired.push_back({a.position, {OwnName(a), OwnName(b)}});
    }
  }
  std::ranges::sort(paired);
  for (auto& [position, names] : paired) result.paired_columns.push_back(std::move(names));
  for (const std::vector<std::string>& names : pairs.ambiguous)
    result.warnings.push_back(place + AmbiguityOf("columns", names, "--rename"));
}

}  // namespace curvesum::verify
