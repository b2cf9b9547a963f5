#include "curvesum/verify/diff/causes.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/verify/diff/remedy.h"
#include "curvesum/verify/diff/remedy_ideas.h"

namespace curvesum::verify {
namespace {

// A few pairs are no pattern, and advice to hide their differences would be bad advice.
bool AreAPattern(const DiffResult& result) {
  constexpr uint64_t kEnoughPairs = 20;
  return result.pairs_examined >= kEnoughPairs ||
         std::ranges::any_of(result.sides, [](const DiffResult::SideResult& side) {
           return std::cmp_greater(2 * side.only, side.elements);
         });
}

// What the examined pairs say about one column.
class ColumnCauses {
 public:
  ColumnCauses(size_t column, std::span<const CellPairs> pairs, const ChangedRows& changed,
               const ComparedTable& table)
      : column_(column), pairs_(pairs), changed_(changed), table_(table) {
    for (const CellPairs& pair : pairs) {
      if (changed.Differ(column, pair[0][column], pair[1][column])) differing_.push_back(&pair);
    }
    is_pattern_ = differing_.size() >= 2 && AreAPattern(table.result);
    for (Remedy& idea : RemedyIdeas(column, differing_, table.readings)) {
      if (is_pattern_ || idea.is_conclusive) Try(std::move(idea));
    }
  }

  // Those that make all the pairs equal in this column, and do them no harm in another.
  const std::vector<Remedy>& remedies() const { return remedies_; }

  // Without its flags.
  std::optional<Finding> FindingWith(const std::optional<Remedy>& remedy) const {
    if (!is_pattern_ && !remedy) return std::nullopt;
    auto [count, cause] = CommonestRemark();
    if (remedy && (count < differing_.size() || remedy->sides[0].zone == remedy->sides[1].zone)) {
      count = differing_.size();
      cause = remedy->cause;
    } else if (most_cured_ > count) {
      count = most_cured_;
      cause = likeliest_cause_;
    }
    if (count < differing_.size())
      cause = 2 * count < differing_.size() ? "" : absl::StrCat("in ", count, " of them, ", cause);
    return Finding{table_.result.schema.columns[column_].name, differing_.size(), std::move(cause)};
  }

 private:
  bool Cures(RemedyRule& rule, const CellPairs& pair, size_t column) const {
    const absl::StatusOr<table::Cell> left = rule.Apply(0, column, pair[0][column]);
    const absl::StatusOr<table::Cell> right = rule.Apply(1, column, pair[1][column]);
    return left.ok() && right.ok() && !changed_.Differ(column, *left, *right);
  }

  // Another column may go on differing, but a file has only one encoding.
  bool Spares(RemedyRule& rule, const CellPairs& pair, size_t column, bool converts) const {
    if (Cures(rule, pair, column)) return true;
    if (!changed_.Differ(column, pair[0][column], pair[1][column])) return false;
    return std::ranges::all_of(std::array<size_t, 2>{0, 1}, [&](size_t side) {
      const absl::StatusOr<table::Cell> cell = rule.Apply(side, column, pair[side][column]);
      return cell.ok() && (!converts || *cell == pair[side][column]);
    });
  }

  // A --null on the command line would win over the one that a hint puts in a config file.
  bool CanBeGiven(const Remedy& idea) const {
    if (!table_.result.table || table_.result.table->count == 1) return true;
    return (idea.sides[0].null.empty() || table_.readings[0].options.null.empty()) &&
           (idea.sides[1].null.empty() || table_.readings[1].options.null.empty());
  }

  void Try(Remedy idea) {
    RemedyRule rule(idea, table_.readings);
    const size_t cured = std::ranges::count_if(
        differing_, [&](const CellPairs* pair) { return Cures(rule, *pair, column_); });
    if (cured > most_cured_) {
      most_cured_ = cured;
      likeliest_cause_ = idea.cause;
    }
    if (cured < differing_.size() || !CanBeGiven(idea)) return;
    const bool converts = !idea.sides[0].encoding.empty() || !idea.sides[1].encoding.empty();
    for (const CellPairs& pair : pairs_) {
      for (const size_t column : rule.columns())
        if (!Spares(rule, pair, column, converts)) return;
    }
    remedies_.push_back(std::move(idea));
  }

  std::pair<size_t, std::string> CommonestRemark() const {
    std::map<std::string, size_t> counts;
    for (const CellPairs* const pair : differing_) {
      const table::Cell left = (*pair)[0][column_];
      const table::Cell right = (*pair)[1][column_];
      if (left && right) ++counts[RemarkOn(*left, *right)];
    }
    std::pair<size_t, std::string> commonest;
    for (const auto& [remark, count] : counts) {
      if (!remark.empty() && count > commonest.first) commonest = {count, remark};
    }
    return commonest;
  }

  size_t column_;
  std::span<const CellPairs> pairs_;
  const ChangedRows& changed_;
  const ComparedTable& table_;
  std::vector<const CellPairs*> differing_;
  bool is_pattern_ = false;
  std::vector<Remedy> remedies_;
  size_t most_cured_ = 0;  // By any one idea.
  std::string likeliest_cause_;
};

// A config file has one list of texts for NULL for each side, so every hint gives all of it.
void ShareTextsForNull(std::span<std::optional<Remedy>> remedies) {
  for (const size_t side : {0, 1}) {
    std::vector<std::string> all;
    for (const std::optional<Remedy>& remedy : remedies) {
      if (!remedy) continue;
      for (const std::string& text : remedy->sides[side].null)
        if (std::ranges::count(all, text) == 0) all.push_back(text);
    }
    for (std::optional<Remedy>& remedy : remedies) {
      if (remedy && !remedy->sides[side].null.empty()) remedy->sides[side].null = all;
    }
  }
}

}  // namespace

absl::Status FindCauses(const ChangedRows& changed, const ComparedTable& table,
                        DiffResult& result) {
  const std::vector<CellPairs> pairs = changed.Sample();
  result.pairs_examined = pairs.size();
  std::vector<ColumnCauses> columns;
  std::vector<std::vector<Remedy>> lists;
  for (size_t column = 0; column < changed.by_column().size(); ++column) {
    if (changed.by_column()[column] == 0) continue;
    lists.push_back(columns.emplace_back(column, pairs, changed, table).remedies());
    CURVESUM_RETURN_IF_ERROR(table.sides.control.Check());
  }
  CURVESUM_ASSIGN_OR_RETURN(std::vector<std::optional<Remedy>> remedies,
                            SafeRemedies(std::move(lists), table));
  if (result.table) ShareTextsForNull(remedies);
  for (size_t i = 0; i < columns.size(); ++i) {
    std::optional<Finding> finding = columns[i].FindingWith(remedies[i]);
    if (!finding) continue;
    if (remedies[i]) remedies[i]->SpellInto(*finding, result.table);
    result.findings.push_back(*std::move(finding));
  }
  std::ranges::stable_sort(result.findings, std::greater(), &Finding::pairs);
  if (result.findings.empty()) result.pairs_examined = 0;
  return absl::OkStatus();
}

}  // namespace curvesum::verify
