#ifndef CURVESUM_RECORD_VALUE_TYPE_H_
#define CURVESUM_RECORD_VALUE_TYPE_H_

#include <cstdint>

namespace curvesum {

// How the text of a value is read. Every type but kText has one spelling for each value, so that
// "1.50" and "15e-1", or "t" and "TRUE", give the same record: section 6 of docs/spec.md.
enum class ValueType : uint8_t {
  kText,
  kNumber,
  kBool,
  kDate,
  kTimestamp,
  kHex,
  kFloat32,
  kFloat64,
  kTime,
  kInterval,
  kUuid,
  kBase64,
  kChar,
  kJson,
  // A number of seconds, or of parts of one, since 1970. They are spelled as timestamps.
  kEpochSeconds,
  kEpochMilliseconds,
  kEpochMicroseconds,
  kEpochNanoseconds,
};

constexpr bool IsEpoch(ValueType type) { return type >= ValueType::kEpochSeconds; }

}  // namespace curvesum

#endif  // CURVESUM_RECORD_VALUE_TYPE_H_
