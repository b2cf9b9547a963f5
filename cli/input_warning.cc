#include "curvesum/cli/input_warning.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace curvesum::cli {

std::string WarningFor(const InputOptions& options, const InputSummary& input) {
  const Counts& counts = input.counts;
  if (options.format == Format::kPgText && !options.table.delimiter &&
      options.table.columns.empty() && input.columns.size() == 1 &&
      input.columns[0].find_first_of(",;|") != std::string::npos) {
    return "the header has no tab, so this is one column; check --format and --delimiter";
  }
  if (!options.is_table()) return counts.elements == 0 ? "no elements; all empty inputs match" : "";
  const auto number = std::ranges::find_if(input.columns, [](std::string_view name) {
    return absl::ascii_isdigit(name.back()) && name.find_first_not_of("0123456789.-") == name.npos;
  });
  if (!options.table.no_header && number != input.columns.end()) {
    return absl::StrCat("a column is named '", *number,
                        "'; if the first row is data, pass --no-header");
  }
  if (counts.quoted_empty_cells == 0 || counts.bare_empty_cells != 0 ||
      options.table.empty_as_null || options.table.null) {
    return "";
  }
  return "all its empty cells are quoted, so none is NULL; if the export wrote NULL that way, pass "
         "--empty-as-null on both sides";
}

}  // namespace curvesum::cli
