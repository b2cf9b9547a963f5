#ifndef CURVESUM_SERVICE_HANDLERS_PARSE_COST_H_
#define CURVESUM_SERVICE_HANDLERS_PARSE_COST_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/coded_stream.h"

namespace curvesum::service {

// Groups, the other two wire types, do not exist in proto3.
enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

// Skips the value after a tag of any type but kDelimited. Returns false if it is malformed.
bool SkipNumber(google::protobuf::io::CodedInputStream& in, uint32_t tag);

// What ParseRequest would allocate for a message.
struct ParseCost {
  uint64_t values = 0;
  uint64_t overhead_bytes = 0;
};

// Counts the values in a serialized message without building it: two bytes on the wire can become
// forty in memory. Returns nothing if it is malformed. The type must not be recursive.
std::optional<ParseCost> ParseCostOf(std::string_view wire,
                                     const google::protobuf::Descriptor& type);

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_HANDLERS_PARSE_COST_H_
