#include "curvesum/verify/manifest/summary.h"

#include <algorithm>
#include <optional>

#include "absl/status/status.h"
#include "curvesum/base/status.h"

namespace curvesum::verify {

absl::Status Total::Add(const Total& part) {
  CURVESUM_RETURN_IF_ERROR(sum.Merge(part.sum));
  elements += part.elements;
  for (const auto& [name, each] : part.columns) {
    ColumnTotal& column =
        columns.try_emplace(name, ColumnTotal{.own_type = each.own_type}).first->second;
    column.cells += each.cells;
    column.nulls += each.nulls;
    if (!column.sum) {
      column.sum = each.sum;
    } else if (each.sum) {
      CURVESUM_RETURN_IF_ERROR(column.sum->Merge(*each.sum));
    }
  }
  return absl::OkStatus();
}

Summary Total::summary() const {
  Summary total = {.digest = sum.digest(), .elements = elements};
  for (const auto& [name, column] : columns) {
    total.columns.push_back({name, column.nulls, std::nullopt, column.own_type});
    if (column.sum) total.columns.back().digest = column.sum->digest();
  }
  return total;
}

bool Total::columns_differ() const {
  return std::ranges::any_of(columns, [this](const auto& named) {
    return named.second.cells != 0 && named.second.cells != elements;
  });
}

}  // namespace curvesum::verify
