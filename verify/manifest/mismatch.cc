#include "curvesum/verify/manifest/mismatch.h"

#include <map>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "curvesum/base/text.h"

namespace curvesum::verify {
namespace {

constexpr size_t kMaxLines = 50;

// Either side may be null, for a column that it lacks. Empty if nothing shows a difference.
std::string ColumnDifference(const ColumnSummary* expected, const ColumnSummary* found,
                             bool same_count) {
  if (expected == nullptr) return "is new";
  if (found == nullptr) return "is missing";
  if (found->nulls != expected->nulls) {
    return absl::StrCat("differs (NULLs: ", found->nulls, ", expected ", expected->nulls, ")");
  }
  // With a row more or less, the digest of every column differs.
  return same_count && expected->digest && found->digest != expected->digest ? "differs" : "";
}

}  // namespace

std::vector<std::string> ExplainMismatch(const Summary& expected, const Summary& found,
                                         bool table) {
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
    const std::string difference = ColumnDifference(sides.first, sides.second, same_count);
    if (!difference.empty())
      lines.push_back(absl::StrCat("column ", Quoted(name), " ", difference));
  }

  if (lines.size() > kMaxLines) {
    lines[kMaxLines - 1] = absl::StrCat("and ", lines.size() - kMaxLines + 1, " more columns");
    lines.resize(kMaxLines);
  }
  const bool per_column = expected.has_column_digests();
  if (!same_count && per_column) {
    lines.emplace_back(
        "with another number of rows, the digest of every column differs, whether or not its other "
        "values do");
  }
  if (!lines.empty()) return lines;
  if (!table) return {"as many elements as expected, but not the same ones"};
  if (per_column) {
    return {"each column has the expected values, but some have moved to other rows"};
  }
  return {
      "the counts agree but a value differs; a manifest made with --per-column names its column"};
}

}  // namespace curvesum::verify
