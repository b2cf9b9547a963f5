#include "curvesum/cli/differences.h"

#include <map>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace curvesum::cli {
namespace {

constexpr size_t kMaxLines = 50;

// Either side may be null, for a column that it lacks. Empty if nothing shows a difference.
std::string ColumnDifference(const ColumnSummary* expected, const ColumnSummary* found) {
  if (expected == nullptr) return "is new";
  if (found == nullptr) return "is missing";
  if (found->nulls != expected->nulls) {
    return absl::StrCat("differs (NULLs: ", found->nulls, ", expected ", expected->nulls, ")");
  }
  return expected->digest && found->digest != expected->digest ? "differs" : "";
}

}  // namespace

std::vector<std::string> Differences(const Summary& expected, const Summary& found, bool table) {
  std::vector<std::string> lines;
  const bool same_count = found.elements == expected.elements;
  if (!same_count) {
    lines.push_back(absl::StrCat(table ? "rows: " : "elements: ", found.elements, ", expected ",
                                 expected.elements));
  }

  std::map<std::string_view, std::pair<const ColumnSummary*, const ColumnSummary*>> columns;
  for (const ColumnSummary& column : expected.columns) columns[column.name].first = &column;
  for (const ColumnSummary& column : found.columns) columns[column.name].second = &column;
  for (const auto& [name, sides] : columns) {
    // With a row more or less every column differs, which says nothing.
    if (!same_count && sides.first != nullptr && sides.second != nullptr) continue;
    const std::string difference = ColumnDifference(sides.first, sides.second);
    if (!difference.empty()) lines.push_back(absl::StrCat("column '", name, "' ", difference));
  }

  if (lines.size() > kMaxLines) {
    lines[kMaxLines - 1] = absl::StrCat("and ", lines.size() - kMaxLines + 1, " more columns");
    lines.resize(kMaxLines);
  }
  if (!lines.empty()) return lines;
  if (!table) return {"as many elements as expected, but not the same ones"};
  if (!expected.columns.empty() && expected.columns.front().digest) {
    return {"each column has the expected values, but some have moved to other rows"};
  }
  return {
      "the counts agree but a value differs; a manifest made with --per-column names its column"};
}

}  // namespace curvesum::cli
