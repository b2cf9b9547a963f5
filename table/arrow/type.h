// The Arrow types whose values have a spelling.

#ifndef CURVESUM_TABLE_ARROW_TYPE_H_
#define CURVESUM_TABLE_ARROW_TYPE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/record/value_type.h"
#include "curvesum/table/arrow/abi.h"
#include "curvesum/table/carried_type.h"

namespace curvesum::table {

// How values lie in an array's buffers.
enum class Storage : uint8_t {
  kNull,
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kBool8,
  kFloat16,
  kFloat32,
  kFloat64,
  kDecimal,
  kDateDays,
  kDateMilliseconds,
  kSeconds,  // These four are timestamps.
  kMilliseconds,
  kMicroseconds,
  kNanoseconds,
  kTime32,
  kTime64,  // Or a duration.
  kMonths,
  kDayTime,
  kMonthDayNano,
  kUuid,
  kParquetTimestamp,  // INT96, as the file has it.
  kParquetInterval,
  kList32,  // From here on they are nested.
  kList64,
  kListViews32,
  kListViews64,
  kFixedList,
  kMap,
  kStruct,
  kOffsets32,  // From here on they hold bytes.
  kOffsets64,
  kViews,
  kFixedBytes,
};

struct ArrowType {
  struct Member {
    size_t child;
    std::string name;  // As a JSON string.
  };

  // None for a type that is not supported.
  static std::optional<ArrowType> Of(const ArrowSchema& schema);

  bool is_integer() const {
    return (storage >= Storage::kInt8 && storage <= Storage::kUint64) ||
           (storage == Storage::kDecimal && scale <= 0);
  }
  OwnType own_type() const;
  bool holds_bytes() const { return storage >= Storage::kOffsets32; }

  bool is_nested() const { return storage >= Storage::kList32 && storage <= Storage::kStruct; }

  Storage storage = Storage::kNull;
  ValueType value_type = ValueType::kText;  // kHex for binary
  int width = 0;  // in bytes, of a decimal or of fixed-size binary; or of a fixed list, in items
  int scale = 0;  // the digits after the point, of a decimal or a time
  std::optional<Storage> indices = {};          // if the values are in a dictionary, or in runs
  bool runs = false;                            // whether the indices are the ends of runs
  std::vector<ArrowType> children = {};         // of a nested type
  std::vector<Member> sorted_members = {};      // of a struct, by name
  std::optional<int32_t> first_sound_day = {};  // from 1970; see calendar.h
  bool instant = false;                         // whether a timestamp has a zone
  std::string name = {};                        // as a child of a struct
};

// The type's name, for an error.
std::string DescribeType(const ArrowSchema& schema);

std::optional<std::string_view> FindMetadata(const ArrowSchema& schema, std::string_view key);

inline bool IsTable(const ArrowSchema& schema) { return std::string_view(schema.format) == "+s"; }

// Requires a table. A column with no name has an empty one.
std::vector<std::string> ColumnNames(const ArrowSchema& schema);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_ARROW_TYPE_H_
