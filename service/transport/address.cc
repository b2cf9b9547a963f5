#include "curvesum/service/transport/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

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

Address Address::Of(const sockaddr_storage& name) {
  char host[NI_MAXHOST] = {};
  getnameinfo(reinterpret_cast<const sockaddr*>(&name), sizeof name, host, sizeof host, nullptr, 0,
              NI_NUMERICHOST);
  // The port is at the same place in both families.
  return {.host = host, .port = ntohs(reinterpret_cast<const sockaddr_in&>(name).sin_port)};
}

std::string Address::ToString() const {
  return host.find(':') == std::string::npos ? absl::StrCat(host, ":", port)
                                             : absl::StrCat("[", host, "]:", port);
}

std::string Address::Network() const {
  in6_addr ip = {};
  if (inet_pton(AF_INET6, host.c_str(), &ip) != 1 || IN6_IS_ADDR_V4MAPPED(&ip)) return host;
  return {ip.s6_addr, ip.s6_addr + 8};
}

absl::StatusOr<int> Address::Listen() {
  sockaddr_in v4 = {};
  sockaddr_in6 v6 = {};
  v4.sin_family = AF_INET;
  v6.sin6_family = AF_INET6;
  v4.sin_port = v6.sin6_port = htons(port);
  const bool is_v4 = inet_pton(AF_INET, host.c_str(), &v4.sin_addr) == 1;
  inet_pton(AF_INET6, host.c_str(), &v6.sin6_addr);
  const auto* name =
      is_v4 ? reinterpret_cast<const sockaddr*>(&v4) : reinterpret_cast<const sockaddr*>(&v6);

  const int descriptor = socket(name->sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const int yes = 1;
  const int no = 0;
  sockaddr_storage bound = {};
  socklen_t size = sizeof bound;
  if (descriptor >= 0 && setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
      (is_v4 || setsockopt(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &no, sizeof no) == 0) &&
      bind(descriptor, name, is_v4 ? sizeof v4 : sizeof v6) == 0 &&
      listen(descriptor, INT_MAX) == 0 &&
      getsockname(descriptor, reinterpret_cast<sockaddr*>(&bound), &size) == 0) {
    port = Of(bound).port;
    return descriptor;
  }
  const int error = errno;
  if (descriptor >= 0) close(descriptor);
  return absl::ErrnoToStatus(error, absl::StrCat("cannot listen on ", ToString()));
}

}  // namespace curvesum::service
