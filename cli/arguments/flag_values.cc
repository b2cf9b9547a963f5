#include "curvesum/cli/arguments/flag_values.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/names.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/formats/delimited/row_reader.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"

namespace curvesum::cli {
namespace {

absl::Status Expected(std::string_view what, std::string_view value) {
  return absl::InvalidArgumentError(absl::StrCat("expected ", what, ", not ", Quoted(value)));
}

}  // namespace

absl::Status ReadFormat(std::string_view value, input::Format& format) {
  CURVESUM_ASSIGN_OR_RETURN(format, EnumeratorNamed<input::Format>(input::kFileFormatNames, value));
  return absl::OkStatus();
}

absl::Status ReadCount(std::string_view value, std::optional<uint64_t>& count) {
  uint64_t number = 0;
  if (!absl::SimpleAtoi(value, &number))
    return absl::InvalidArgumentError(
        absl::StrCat("expected a number from 0 up, not ", Quoted(value)));
  count = number;
  return absl::OkStatus();
}

absl::Status ReadMemory(std::string_view value, verify::MemoryLimits& memory) {
  const size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
  const std::string unit = absl::AsciiStrToUpper(value.substr(digits));
  std::optional<int> shift;
  if (unit.empty()) shift = 0;
  for (const auto& [letter, bits] : {std::pair<std::string, int>{"K", 10}, {"M", 20}, {"G", 30}}) {
    if (unit == letter || unit == letter + "B" || unit == letter + "IB") shift = bits;
  }
  uint64_t count = 0;
  if (!shift || !absl::SimpleAtoi(value.substr(0, digits), &count) ||
      count > verify::kMostMemory >> *shift || count << *shift < verify::kLeastMemory) {
    return absl::InvalidArgumentError(
        absl::StrCat("expected a size from 1M to 1024G, not ", Quoted(value)));
  }
  memory.total = count << *shift;
  return absl::OkStatus();
}

absl::Status ReadCharacter(std::string_view value, std::optional<char>& character) {
  if (value == "\\t" || value == "tab") value = "\t";
  if (value.size() != 1) return Expected("one ASCII character, or \\t", value);
  character = value[0];
  return absl::OkStatus();
}

absl::Status ReadSkipRows(std::string_view value, input::TableOptions& table) {
  uint64_t lines = 0;
  if (!absl::SimpleAtoi(value, &lines)) return Expected("a number of lines", value);
  table.skip_rows = lines;
  return absl::OkStatus();
}

absl::Status ReadRename(std::string_view value, input::TableOptions& table) {
  const size_t equals = value.rfind('=');
  if (equals == std::string_view::npos ||
      value.find_first_not_of(' ', equals + 1) == std::string_view::npos) {
    return Expected("OLD=NEW", value);
  }
  table.choice.rename.emplace_back(value.substr(0, equals), value.substr(equals + 1));
  return absl::OkStatus();
}

absl::Status ReadType(std::string_view value, input::TableOptions& table) {
  const size_t equals = value.rfind('=');
  if (equals == std::string_view::npos) return Expected("COLUMN=TYPE", value);
  const absl::StatusOr<ValueType> type = record::TypeNamed(value.substr(equals + 1));
  if (type.ok()) table.choice.types.emplace_back(value.substr(0, equals), *type);
  return type.status();
}

absl::Status ReadDigits(std::string_view value,
                        std::vector<std::pair<std::string, uint32_t>>& digits) {
  const size_t equals = value.rfind('=');
  uint32_t places = 0;
  if (equals == std::string_view::npos || !absl::SimpleAtoi(value.substr(equals + 1), &places) ||
      places > record::kMaxExponent) {
    return Expected("COLUMN=N, with N from 0 to 1000", value);
  }
  digits.emplace_back(value.substr(0, equals), places);
  return absl::OkStatus();
}

absl::Status ReadNames(std::string_view value, std::vector<std::string>& names) {
  const absl::StatusOr<std::vector<std::string>> cells = input::CellsOfRow(value, {});
  if (!cells.ok()) return Expected("names with commas between them, quoted as in CSV", value);
  names.insert(names.end(), cells->begin(), cells->end());
  return absl::OkStatus();
}

}  // namespace curvesum::cli
