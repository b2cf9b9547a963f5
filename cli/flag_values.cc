#include "curvesum/cli/flag_values.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/table/row_reader.h"

namespace curvesum::cli {
namespace {

absl::Status Expected(std::string_view what, std::string_view value) {
  return absl::InvalidArgumentError(absl::StrCat("expected ", what, ", not '", value, "'"));
}

}  // namespace

absl::Status ReadDelimiter(std::string_view value, TableOptions& table) {
  if (value == "\\t" || value == "tab") value = "\t";
  if (value.size() != 1) return Expected("one ASCII character, or \\t", value);
  table.delimiter = value[0];
  return absl::OkStatus();
}

absl::Status ReadSkipRows(std::string_view value, TableOptions& table) {
  uint64_t lines = 0;
  if (!absl::SimpleAtoi(value, &lines)) return Expected("a number of lines", value);
  table.skip_rows = lines;
  return absl::OkStatus();
}

absl::Status ReadRename(std::string_view value, TableOptions& table) {
  const size_t equals = value.rfind('=');
  if (equals == std::string_view::npos ||
      value.find_first_not_of(' ', equals + 1) == std::string_view::npos) {
    return Expected("OLD=NEW", value);
  }
  table.rename.emplace_back(value.substr(0, equals), value.substr(equals + 1));
  return absl::OkStatus();
}

absl::Status ReadType(std::string_view value, TableOptions& table) {
  const size_t equals = value.rfind('=');
  if (equals == std::string_view::npos) return Expected("COLUMN=TYPE", value);
  const absl::StatusOr<ValueType> type = TypeNamed(value.substr(equals + 1));
  if (type.ok()) table.type.emplace_back(value.substr(0, equals), *type);
  return type.status();
}

absl::Status ReadNames(std::string_view value, std::vector<std::string>& names) {
  const absl::StatusOr<std::vector<std::string>> cells = CellsOfRow(value, Dialect());
  if (!cells.ok()) return Expected("names with commas between them, quoted as in CSV", value);
  names.insert(names.end(), cells->begin(), cells->end());
  return absl::OkStatus();
}

}  // namespace curvesum::cli
