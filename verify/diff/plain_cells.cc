#include "curvesum/verify/diff/plain_cells.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/status/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::verify {
namespace {

// Whether `wanted` holds for one of the first cells of a table of one column.
bool HasCell(const Side& side, const input::InputOptions& options,
             const std::function<bool(std::string_view)>& wanted) {
  constexpr uint64_t kMostRows = 100'000;
  if (side.dataset == nullptr || options.format > input::Format::kJsonLines) return false;
  const std::string path = side.dataset->name();
  std::error_code error;
  if (path == "-" || !(std::filesystem::is_regular_file(path, error) ||
                       std::filesystem::is_directory(path, error) || input::NamesABucket(path)))
    return false;
  const auto dataset = input::Dataset::AtPath(path, {});
  if (!dataset.ok()) return false;
  const auto source = (*dataset)->Open(options, 1);
  if (!source.ok()) return false;
  bool found = false;
  uint64_t rows = 0;
  const auto look = [&](const input::Batch& batch) {
    for (const std::string_view record : batch.elements) {
      const table::Cell cell = record::ValueIn(record);
      found |= cell && wanted(*cell);
    }
    rows += batch.elements.size();
    return found || rows >= kMostRows ? absl::CancelledError() : absl::OkStatus();
  };
  (*source)->Read({}, [&] { return look; }).IgnoreError();
  return found;
}

bool HasOffset(std::string_view cell) {
  const auto time = record::ReadTimestamp(record::WithoutSpacesAround(cell));
  return time && time->has_offset;
}

}  // namespace

bool MissesItsCells(const Remedy& remedy, size_t index, const Side& side,
                    const SideReading& reading) {
  const Remedy::ForSide& own = remedy.sides[index];
  const SideReading::Column& column = reading.columns[remedy.column];
  input::InputOptions options = reading.options;
  options.choice = {.columns = {column.source.own_name}};
  if (!own.zone.empty() && column.is_respelled() && HasCell(side, options, HasOffset)) return true;
  if (own.null.empty() || !IsDelimited(options.format)) return false;
  options.null = own.null;
  return HasCell(side, options, [&](std::string_view cell) {
    return !cell.empty() && std::ranges::count(own.null, cell) != 0;
  });
}

}  // namespace curvesum::verify
