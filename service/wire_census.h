#ifndef CURVESUM_SERVICE_WIRE_CENSUS_H_
#define CURVESUM_SERVICE_WIRE_CENSUS_H_

#include <cstdint>
#include <optional>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/zero_copy_stream.h"

namespace curvesum::service {

// What parsing a message would allocate, apart from the bytes of its strings.
struct WireCensus {
  uint64_t values = 0;
  uint64_t overhead_bytes = 0;
};

// Counts the values in a serialized message of `size` bytes without building it: two bytes on the
// wire can become forty in memory. Returns nothing if it is malformed. The type must not be
// recursive.
std::optional<WireCensus> TakeCensus(google::protobuf::io::ZeroCopyInputStream& wire, int size,
                                     const google::protobuf::Descriptor& type);

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_WIRE_CENSUS_H_
