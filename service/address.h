#ifndef CURVESUM_SERVICE_ADDRESS_H_
#define CURVESUM_SERVICE_ADDRESS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace curvesum::service {

// One IP address and a port. A host name is not allowed: it may stand for several addresses, and
// gRPC would start if any one of them were free.
struct Address {
  // Reads 1.2.3.4:PORT, [::1]:PORT, or localhost:PORT for 127.0.0.1. Port 0 is any free one.
  static absl::StatusOr<Address> Parse(std::string_view text);

  std::string ToString() const;
  // Fails with the system's reason if no socket can be bound here now.
  absl::Status CheckAvailable() const;

  std::string host;  // with no brackets
  int port = 0;
  bool loopback = false;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_ADDRESS_H_
