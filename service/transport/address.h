#ifndef CURVESUM_SERVICE_TRANSPORT_ADDRESS_H_
#define CURVESUM_SERVICE_TRANSPORT_ADDRESS_H_

#include <sys/socket.h>

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace curvesum::service {

// One IP address and a port. A host name is not allowed, since it may stand for several addresses.
struct Address {
  // Reads 1.2.3.4:PORT, [::1]:PORT, or localhost:PORT for 127.0.0.1. Port 0 is any free one.
  static absl::StatusOr<Address> Parse(std::string_view text);

  static Address Of(const sockaddr_storage& name);

  std::string ToString() const;
  // The host, or for IPv6 its first 64 bits, since one machine often has all the rest to choose
  // from.
  std::string Network() const;
  // Returns a listening socket that does not block, and sets the port if that was 0.
  absl::StatusOr<int> Listen();

  std::string host;  // with no brackets
  int port = 0;
  bool loopback = false;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_TRANSPORT_ADDRESS_H_
