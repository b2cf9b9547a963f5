#include "curvesum/verify/repair/outside_rows.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/status.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/sides/lookup.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

absl::Status OutsideRows::Complete(std::span<Change> changes) {
  rows_.clear();
  CURVESUM_RETURN_IF_ERROR(CompleteFrom(0, changes));
  return CompleteFrom(1, changes);
}

absl::Status OutsideRows::CompleteFrom(size_t side, std::span<Change> changes) {
  KeyQuery query = query_;
  query.of_copy = side == 1;
  std::vector<Change*> lone;
  std::unordered_set<std::string> seen;
  for (Change& change : changes) {
    if (change[side] != nullptr) continue;
    const record::Cells cells = record::CellsOf(*change[1 - side]->element);
    std::string key;
    AppendKey(*change[1 - side]->element, query.key, key);
    if (!std::ranges::all_of(query.key, [&](size_t i) { return cells[i].has_value(); }) ||
        !seen.insert(key).second)
      continue;
    query.keys.push_back(std::move(key));
    lone.push_back(&change);
  }
  if (lone.empty()) return absl::OkStatus();

  CURVESUM_ASSIGN_OR_RETURN(Look look, sides_[side]->LookUp(query));
  found_[side] = std::move(look.rows);
  for (const FoundRow& row : found_[side]) {
    Change& change = *lone[row.key];
    if (change[side] != nullptr || row.element == change[1 - side]->element) {
      return absl::InvalidArgumentError(
          "--where leaves a row out on one side alone, and no update of the compared columns can "
          "mend that; compare the columns of --where too");
    }
    change[side] = &rows_.emplace_back(
        DifferingRow{{}, 1, row.element, {row.copies, {}, row.alike}, false, row.exact});
  }
  return absl::OkStatus();
}

}  // namespace curvesum::verify
