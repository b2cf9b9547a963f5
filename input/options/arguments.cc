#include "curvesum/input/options/arguments.h"

#include "curvesum/base/status.h"
#include "curvesum/input/formats/delimited/row_reader.h"

namespace curvesum::input {

absl::StatusOr<Words> WordsOfArgument(Shape shape, std::string_view value_name,
                                      const std::string& argument) {
  if (shape == Shape::kNames) {
    absl::StatusOr<Words> cells = CellsOfRow(argument, {});
    CURVESUM_RETURN_IF_ERROR(
        RequireWord(cells.ok(), "names with commas between them, quoted as in CSV", argument));
    return cells;
  }
  if (WordsInItem(shape) == 1) return Words{argument};
  // The last equals sign parts a pair, as a file's own names may hold others. So may SQL.
  const size_t equals = shape == Shape::kExpressions ? argument.find('=') : argument.rfind('=');
  if (shape == Shape::kZones && equals == std::string::npos) return Words{"", argument};
  const bool is_pair = equals != std::string::npos &&
                       (shape != Shape::kRenames ||
                        argument.find_first_not_of(' ', equals + 1) != std::string::npos);
  CURVESUM_RETURN_IF_ERROR(RequireWord(is_pair, value_name, argument));
  return Words{argument.substr(0, equals), argument.substr(equals + 1)};
}

}  // namespace curvesum::input
