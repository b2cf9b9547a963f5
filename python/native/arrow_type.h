// The Arrow types whose values have a spelling.

#ifndef CURVESUM_PYTHON_NATIVE_ARROW_TYPE_H_
#define CURVESUM_PYTHON_NATIVE_ARROW_TYPE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "curvesum/hash/value_type.h"
#include "curvesum/python/native/arrow_abi.h"

namespace curvesum::python {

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
  kFloat32,
  kFloat64,
  kDecimal,
  kDateDays,
  kDateMilliseconds,
  kSeconds,
  kMilliseconds,
  kMicroseconds,
  kNanoseconds,
  kOffsets32,
  kOffsets64,
  kViews,
  kFixedBytes,
};

struct ArrowType {
  // None for a type that is not supported.
  static std::optional<ArrowType> Of(const ArrowSchema& schema);

  bool holds_bytes() const { return storage >= Storage::kOffsets32; }

  Storage storage = Storage::kNull;
  ValueType value_type = ValueType::kText;  // kHex for binary
  int width = 0;                            // in bytes, of a decimal or of fixed-size binary
  int scale = 0;                            // of a decimal
  std::optional<Storage> indices = {};      // if the values are in a dictionary
};

// The type's name, for an error.
std::string DescribeType(const ArrowSchema& schema);

// What to cast an unsupported type to, such as "a string".
std::string SuggestCast(const ArrowSchema& schema);

}  // namespace curvesum::python

#endif  // CURVESUM_PYTHON_NATIVE_ARROW_TYPE_H_
