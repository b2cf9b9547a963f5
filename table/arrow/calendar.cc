#include "curvesum/table/arrow/calendar.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace curvesum::table {
namespace {

// In days from 1970.
constexpr int32_t kFirstGregorianDay = -141'427;
constexpr int32_t kFirstDayOf1900 = -25'567;

// `since` is the release of Spark that gave the old calendar up, and `key` marks its legacy mode.
bool HasOldCalendar(const ArrowSchema& table, std::string_view since, std::string_view key) {
  if (FindMetadata(table, key) || FindMetadata(table, "writer.date.proleptic") == "false")
    return true;
  const std::optional<std::string_view> version = FindMetadata(table, "org.apache.spark.version");
  // Early releases gave no version.
  return version ? *version < since
                 : FindMetadata(table, "org.apache.spark.sql.parquet.row.metadata").has_value();
}

}  // namespace

void NoteWritersCalendar(const ArrowSchema& table, ArrowType& type) {
  for (ArrowType& child : type.children) NoteWritersCalendar(table, child);
  const bool date = type.storage == Storage::kDateDays;
  if (!date && type.value_type != ValueType::kTimestamp) return;
  // pyarrow gives INT96 as nanoseconds.
  const bool int96 =
      type.storage == Storage::kParquetTimestamp || type.storage == Storage::kNanoseconds;
  if (!(int96 ? HasOldCalendar(table, "3.1", "org.apache.spark.legacyINT96")
              : HasOldCalendar(table, "3.0", "org.apache.spark.legacyDateTime")))
    return;
  const std::string_view zone = FindMetadata(table, "org.apache.spark.timeZone").value_or("");
  const bool utc = zone == "UTC" || zone == "Etc/UTC" || zone == "GMT";
  type.first_sound_day = date || utc ? kFirstGregorianDay : kFirstDayOf1900;
}

}  // namespace curvesum::table
