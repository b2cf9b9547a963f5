#include "curvesum/verify/manifest/digest_operand.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/adjusted_source.h"
#include "curvesum/input/storage/names.h"

namespace curvesum::verify {

absl::StatusOr<DigestResult> DigestOperand(const Operand& operand, const MultisetSum& empty,
                                           const DigestOptions& options,
                                           std::span<const ColumnSummary> other_side) {
  absl::StatusOr<DigestResult> result = [&]() -> absl::StatusOr<DigestResult> {
    input::InputOptions reading = operand.flags.options();
    for (const ColumnSummary& column : other_side) reading.choice.pair_with.push_back(column.name);
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<input::Source> source,
                              operand.side.dataset->Open(reading, options.threads));
    std::map<std::string_view, std::optional<table::OwnType>> theirs;
    for (const ColumnSummary& column : other_side) theirs[column.name] = column.own_type;
    input::Adjustment adjustment;
    for (const input::SourceColumn& column : source->schema().columns)
      adjustment.columns.push_back({.carried_type = CarriedTo(column, theirs[column.name])});
    CURVESUM_ASSIGN_OR_RETURN(source, Adjusted(std::move(source), std::move(adjustment)));
    return DigestSource(*source, empty, options);
  }();
  const std::string name = input::InputName(operand.name);
  if (!result.ok()) return At(name, result.status());
  for (std::string& warning : result->warnings) warning = absl::StrCat(name, ": ", warning);
  return result;
}

}  // namespace curvesum::verify
