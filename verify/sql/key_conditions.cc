#include "curvesum/verify/sql/key_conditions.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {
namespace {

// Planning takes time for each, and SQLite nests an OR no more than a thousand deep.
constexpr size_t kKeysInAList = 1000;
constexpr size_t kKeysInAnOr = 200;
// Without an index each statement reads the whole table, so there is only one.
constexpr size_t kMostKeysWithoutIndex = 5000;
constexpr size_t kMostBytes = size_t{1} << 20;

// For the cells at one place of these keys. It is empty if no row can have any of them.
std::string AnyOf(const SqlTable& table, const ComparedColumn& column, size_t place,
                  std::span<const record::Cells> keys) {
  std::set<std::string> forms;
  bool has_null = false;
  for (const record::Cells& key : keys) {
    const table::Cell cell = key[place];
    has_null |= !cell;
    if (!cell) continue;
    const bool is_respelled = column.carried_type || column.source.given_type;
    const table::OwnType given = {column.source.given_type.value_or(ValueType::kText)};
    for (std::string& form :
         column.FormsOf(*cell, is_respelled ? column.carried_type.value_or(given) : column.type)) {
      // SQLite reads the forms of its declared type as one spelling.
      if (table.engine == table::Engine::kSqlite || column.ReadsAs(form, cell))
        forms.insert(std::move(form));
    }
    if (table.engine == table::Engine::kSqlite && column.value_type() == ValueType::kUuid) {
      for (std::string& form : column.FormsOf(*cell, std::nullopt)) forms.insert(std::move(form));
    }
  }
  const std::string any = table.dialect->AnyOf(column, std::vector(forms.begin(), forms.end()));
  if (!has_null) return any;
  const std::string null =
      input::QuotedName(column.layout.name, table.engine == table::Engine::kMysql ? "`" : "\"") +
      " IS NULL";
  return any.empty() ? null : absl::StrCat("(", any, " OR ", null, ")");
}

class ConditionWriter {
 public:
  ConditionWriter(const SqlTable& table, std::span<const size_t> key,
                  std::span<const std::string> keys)
      : table_(table), key_(key), keys_(keys) {
    for (size_t place = 0; place < key.size(); ++place) {
      if (table.columns[key[place]].has_few_forms()) places_.push_back(place);
    }
  }

  std::vector<KeyCondition> Write() && {
    if (!KeepTheBestIndex()) {
      const bool few = !places_.empty() && keys_.size() <= kMostKeysWithoutIndex;
      const std::string sql = few ? AllOf(CellsOf(0, keys_.size())) : "";
      if (few && sql.empty()) return {};
      return {{sql.size() <= kMostBytes ? sql : "", 0, keys_.size()}};
    }
    std::vector<KeyCondition> conditions;
    for (size_t first = 0, end = 0; first < keys_.size(); first = end) {
      const size_t most =
          std::min(keys_.size(), first + (places_.size() == 1 ? kKeysInAList : kKeysInAnOr));
      for (size_t bytes = 0; end < most && bytes < kMostBytes / 8; ++end)
        bytes += keys_[end].size();
      const std::vector<record::Cells> keys = CellsOf(first, end);
      std::vector<std::string> each;
      for (size_t i = 0; i < keys.size() && places_.size() > 1; ++i)
        each.push_back(AllOf({&keys[i], 1}));
      if (places_.size() == 1) each.push_back(AllOf(keys));
      std::erase(each, "");
      if (!each.empty())
        conditions.push_back({absl::StrCat("(", absl::StrJoin(each, " OR "), ")"), first, end});
    }
    return conditions;
  }

 private:
  // Keeps only the columns that begin a unique index, if any do.
  bool KeepTheBestIndex() {
    std::vector<size_t> best;
    bool best_is_whole = false;
    for (const input::TableLayout::Unique& unique : table_.layout.uniques) {
      std::vector<size_t> start;
      for (const std::string& name : unique.columns) {
        const auto place = std::ranges::find(
            places_, name, [&](size_t each) { return table_.columns[key_[each]].layout.name; });
        if (place == places_.end()) break;
        start.push_back(*place);
      }
      const bool whole = start.size() == unique.columns.size();
      if (best_is_whole || (!whole && start.size() <= best.size())) continue;
      best = std::move(start);
      best_is_whole = whole;
    }
    if (!best.empty()) places_ = best;
    return !best.empty();
  }

  std::vector<record::Cells> CellsOf(size_t first, size_t end) const {
    std::vector<record::Cells> cells;
    for (size_t i = first; i < end; ++i) cells.push_back(record::CellsOf(keys_[i]));
    return cells;
  }

  std::string AllOf(std::span<const record::Cells> keys) const {
    std::vector<std::string> parts;
    for (const size_t place : places_) {
      if (parts.emplace_back(AnyOf(table_, table_.columns[key_[place]], place, keys)).empty())
        return "";
    }
    return absl::StrJoin(parts, " AND ");
  }

  const SqlTable& table_;
  std::span<const size_t> key_;
  std::span<const std::string> keys_;
  std::vector<size_t> places_;  // In a key, of the columns that the conditions are about.
};

}  // namespace

std::vector<KeyCondition> ConditionsFor(const SqlTable& table, std::span<const size_t> key,
                                        std::span<const std::string> keys) {
  return ConditionWriter(table, key, keys).Write();
}

}  // namespace curvesum::verify
