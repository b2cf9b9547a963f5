#include "curvesum/input/formats/delimited/warnings.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/text.h"

namespace curvesum::input {
namespace {

// The likeliest mistake in the flags, or nothing.
std::string LikelyMistake(const InputOptions& options, const Schema& schema, const Counts& counts) {
  if (options.format != Format::kCsv && !options.delimiter && options.choice.columns.empty() &&
      schema.columns.size() == 1 &&
      schema.columns[0].name.find_first_of(",;|") != std::string::npos) {
    return "the header has no tab, so this is one column; check --format and --delimiter";
  }
  const auto number = std::ranges::find_if(schema.columns, LooksLikeData, &SourceColumn::name);
  if (!options.no_header && number != schema.columns.end()) {
    return absl::StrCat("a column is named ", Quoted(number->name),
                        "; if the first row is data, pass --no-header");
  }
  if (counts.quoted_empty_cells == 0 || counts.bare_empty_cells != 0 || options.empty_as_null ||
      !options.null.empty()) {
    return "";
  }
  return "all its empty cells are quoted, so none is NULL; if the export wrote NULL that way, pass "
         "--empty-as-null on both sides";
}

}  // namespace

bool LooksLikeData(std::string_view name) {
  return !name.empty() && absl::ascii_isdigit(name.back()) &&
         name.find_first_not_of("0123456789.-") == name.npos;
}

std::vector<std::string> TableWarnings(const InputOptions& options, const TableHead& head,
                                       const Schema& schema, const Counts& counts) {
  std::vector<std::string> warnings;
  if (std::string mistake = LikelyMistake(options, schema, counts); !mistake.empty()) {
    warnings.push_back(std::move(mistake));
  }
  if (head.dialect.cr_is_data() && !head.names.empty() && head.names.back().ends_with('\r')) {
    warnings.emplace_back(
        "the header ends in CRLF, but in mysqltext a CR is data; if the line ends were converted, "
        "export it again");
  }
  if (head.sep_line_is_data) {
    warnings.emplace_back(
        "line 1 is taken as a row; if it only names the separator, pass --skip-rows 1");
  }
  return warnings;
}

}  // namespace curvesum::input
