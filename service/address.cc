#include "curvesum/service/address.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace curvesum::service {

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  const absl::Status malformed = absl::InvalidArgumentError(absl::StrCat(
      "'", text, "' is not an IP address and a port, such as 127.0.0.1:50051 or [::]:50051"));
  const size_t colon = text.rfind(':');
  Address address;
  if (colon == std::string_view::npos || !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > 65535) {
    return malformed;
  }
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    address.host = host.substr(1, host.size() - 2);
    in6_addr ip = {};
    if (inet_pton(AF_INET6, address.host.c_str(), &ip) != 1) return malformed;
    address.loopback = IN6_IS_ADDR_LOOPBACK(&ip);
  } else {
    address.host = host == "localhost" ? "127.0.0.1" : host;
    in_addr ip = {};
    if (inet_pton(AF_INET, address.host.c_str(), &ip) != 1) return malformed;
    address.loopback = ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET;
  }
  return address;
}

std::string Address::ToString() const {
  return host.find(':') == std::string::npos ? absl::StrCat(host, ":", port)
                                             : absl::StrCat("[", host, "]:", port);
}

absl::Status Address::CheckAvailable() const {
  sockaddr_in v4 = {};
  sockaddr_in6 v6 = {};
  v4.sin_family = AF_INET;
  v6.sin6_family = AF_INET6;
  v4.sin_port = v6.sin6_port = htons(port);
  const bool is_v4 = inet_pton(AF_INET, host.c_str(), &v4.sin_addr) == 1;
  inet_pton(AF_INET6, host.c_str(), &v6.sin6_addr);
  const auto* name =
      is_v4 ? reinterpret_cast<const sockaddr*>(&v4) : reinterpret_cast<const sockaddr*>(&v6);

  const int probe = socket(name->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int yes = 1;
  const bool bound = probe >= 0 &&
                     setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
                     bind(probe, name, is_v4 ? sizeof v4 : sizeof v6) == 0;
  const int error = errno;
  if (probe >= 0) close(probe);
  return bound ? absl::OkStatus()
               : absl::ErrnoToStatus(error, absl::StrCat("cannot listen on ", ToString()));
}

}  // namespace curvesum::service
