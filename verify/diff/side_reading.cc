#include "curvesum/verify/diff/side_reading.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "curvesum/record/record_layout.h"

namespace curvesum::verify {

SideReading SideReading::Of(const input::Flags& flags, const input::Schema& schema,
                            const input::Adjustment& adjustment, const input::Schema& common) {
  SideReading reading = {flags.options()};
  for (size_t i = 0; i < adjustment.columns.size(); ++i) {
    if (adjustment.columns[i].kept)
      reading.columns.push_back({schema.columns[i], adjustment.columns[i].carried_type});
  }
  if (reading.columns.empty()) {  // A side has no header, so nothing was adjusted.
    for (const input::SourceColumn& column : common.columns) reading.columns.push_back({column});
  }
  for (Column& column : reading.columns) {
    const auto names_it = [&](const auto& setting) {
      const std::string name = record::NormalizeName(setting.first);
      return name.empty() || name == column.source.name ||
             name == record::NormalizeName(column.source.own_name);
    };
    const table::ColumnChoice& choice = reading.options.choice;
    column.shortened = std::ranges::any_of(choice.round, names_it) ||
                       std::ranges::any_of(choice.truncate, names_it);
    column.zoned = std::ranges::any_of(choice.time_zones, names_it);
  }
  return reading;
}

}  // namespace curvesum::verify
