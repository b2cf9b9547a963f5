// Hive, Spark 2 and Spark's legacy mode count days before 15 October 1582 in the Julian calendar,
// and times before 1900 by Java's old rules for time zones. Read as they stand, those are shifted.

#ifndef CURVESUM_TABLE_ARROW_CALENDAR_H_
#define CURVESUM_TABLE_ARROW_CALENDAR_H_

#include "curvesum/table/arrow/abi.h"
#include "curvesum/table/arrow/type.h"

namespace curvesum::table {

// Sets `first_sound_day` in `type`, and in each type within it, if the metadata of `table` says
// that its writer used that calendar.
void NoteWritersCalendar(const ArrowSchema& table, ArrowType& type);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_ARROW_CALENDAR_H_
