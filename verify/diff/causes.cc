#include "curvesum/verify/diff/causes.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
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

// Tries remedies on the examined pairs.
class ExaminedPairs {
 public:
  ExaminedPairs(const ChangedRows& changed, const std::array<SideReading, 2>& readings)
      : changed_(changed), readings_(readings), pairs_(changed.Sample()) {}

  size_t size() const { return pairs_.size(); }

  std::vector<const CellPairs*> DifferingIn(size_t column) const {
    std::vector<const CellPairs*> differing;
    for (const CellPairs& pair : pairs_) {
      if (changed_.Differ(column, pair[0][column], pair[1][column])) differing.push_back(&pair);
    }
    return differing;
  }

  bool Cures(RemedyRule& rule, const CellPairs& pair, size_t column) const {
    const absl::StatusOr<table::Cell> left = rule.Apply(0, column, pair[0][column]);
    const absl::StatusOr<table::Cell> right = rule.Apply(1, column, pair[1][column]);
    return left.ok() && right.ok() && !changed_.Differ(column, *left, *right);
  }

  // Whether it makes them all equal in its column, and does them no harm in another.
  bool Accept(const Remedy& remedy) {
    RemedyRule rule(remedy, readings_);
    if (!std::ranges::all_of(
            pairs_, [&](const CellPairs& pair) { return Cures(rule, pair, remedy.column); }))
      return false;
    const std::optional<Remedy> part = remedy.PartForTable();
    if (!part) return true;
    const auto known = std::ranges::find(parts_, *part, &std::pair<Remedy, bool>::first);
    return known != parts_.end() ? known->second
                                 : parts_.emplace_back(*part, IsHarmless(*part)).second;
  }

 private:
  // A column may go on differing, but a file has only one encoding.
  bool IsHarmless(const Remedy& part) const {
    RemedyRule rule(part, readings_);
    for (const CellPairs& pair : pairs_) {
      for (size_t column = 0; column < pair[0].size(); ++column) {
        if (Cures(rule, pair, column)) continue;
        if (!changed_.Differ(column, pair[0][column], pair[1][column])) return false;
        for (const size_t side : {0, 1}) {
          const absl::StatusOr<table::Cell> cell = rule.Apply(side, column, pair[side][column]);
          if (!cell.ok() || (!part.sides[side].encoding.empty() && *cell != pair[side][column]))
            return false;
        }
      }
    }
    return true;
  }

  const ChangedRows& changed_;
  const std::array<SideReading, 2>& readings_;
  std::vector<CellPairs> pairs_;
  std::vector<std::pair<Remedy, bool>> parts_;  // Flags for the whole table, and if harmless.
};

// What the examined pairs say about one column.
class ColumnCauses {
 public:
  ColumnCauses(size_t column, ExaminedPairs& pairs, const ComparedTable& table)
      : column_(column),
        table_(table),
        differing_(pairs.DifferingIn(column)),
        is_pattern_(differing_.size() >= 2 && AreAPattern(table.result)) {
    for (Remedy& idea : RemedyIdeas(column, differing_, table.readings)) {
      if (is_pattern_ || idea.is_conclusive) Try(std::move(idea), pairs);
    }
  }

  size_t pairs() const { return differing_.size(); }
  // Those that the pairs accept.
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
  // A --null on the command line would win over the one that a hint puts in a config file.
  bool CanBeGiven(const Remedy& idea) const {
    if (!table_.result.table || table_.result.table->count == 1) return true;
    return (idea.sides[0].null.empty() || table_.readings[0].options.null.empty()) &&
           (idea.sides[1].null.empty() || table_.readings[1].options.null.empty());
  }

  void Try(Remedy idea, ExaminedPairs& pairs) {
    RemedyRule rule(idea, table_.readings);
    const size_t cured = std::ranges::count_if(
        differing_, [&](const CellPairs* pair) { return pairs.Cures(rule, *pair, column_); });
    if (cured > most_cured_) {
      most_cured_ = cured;
      likeliest_cause_ = idea.cause;
    }
    if (cured == differing_.size() && CanBeGiven(idea) && pairs.Accept(idea))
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

  const ComparedTable& table_;
  std::vector<const CellPairs*> differing_;
  bool is_pattern_;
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
  ExaminedPairs pairs(changed, table.readings);
  result.pairs_examined = pairs.size();
  std::vector<ColumnCauses> columns;
  std::vector<std::vector<Remedy>> lists;
  for (size_t column = 0; column < changed.by_column().size(); ++column) {
    if (changed.by_column()[column] == 0) continue;
    lists.push_back(columns.emplace_back(column, pairs, table).remedies());
    CURVESUM_RETURN_IF_ERROR(table.sides.control.Check());
  }
  CURVESUM_ASSIGN_OR_RETURN(std::vector<std::optional<Remedy>> remedies,
                            SafeRemedies(std::move(lists), table));
  if (result.table) ShareTextsForNull(remedies);
  std::vector<size_t> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return columns[i].pairs(); });
  std::array<bool, 2> has_encoding = {};  // The command takes only one, so the first hint has it.
  for (const size_t i : order) {
    std::optional<Remedy>& remedy = remedies[i];
    std::optional<Finding> finding = columns[i].FindingWith(remedy);
    if (!finding) continue;
    for (size_t side = 0; side < 2 && remedy; ++side) {
      std::string& encoding = remedy->sides[side].encoding;
      if (!encoding.empty() && std::exchange(has_encoding[side], true)) encoding.clear();
    }
    if (remedy) remedy->SpellInto(*finding, result.table);
    result.findings.push_back(*std::move(finding));
  }
  if (result.findings.empty()) result.pairs_examined = 0;
  return absl::OkStatus();
}

}  // namespace curvesum::verify
