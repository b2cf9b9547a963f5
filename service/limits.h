#ifndef CURVESUM_SERVICE_LIMITS_H_
#define CURVESUM_SERVICE_LIMITS_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace curvesum::service {

// A limit, and the flag that sets it.
struct Limit {
  std::string_view flag;
  std::string_view help;
  uint64_t value;

  // Refuses `amount` of `what` if that is too much.
  absl::Status Check(uint64_t amount, std::string_view what) const {
    if (amount <= value) return absl::OkStatus();
    return absl::ResourceExhaustedError(
        absl::StrCat(what, ": ", amount, " is over the limit of ", value, " (", flag, ")"));
  }
};

struct Limits {
  // For each request.
  Limit request_bytes = {"--max-request-bytes", "Bytes in a request", uint64_t{16} << 20};
  // The reply then fits the 4 MiB that clients accept by default.
  Limit messages = {"--max-messages", "Messages in a hash-to-curve request", 50'000};
  Limit elements = {"--max-elements", "Elements in a multiset request", 1'000'000};
  Limit multiplicity_bits = {"--max-multiplicity-bits",
                             "Bits in all the multiplicities of a request", 4'000'000};
  Limit digests = {"--max-digests", "Digests in a merge request", 10'000};

  // For the server. A request is queued from its arrival until its reply is sent.
  Limit queued_requests = {"--max-queued-requests", "Requests in progress", 1024};
  Limit queued_bytes = {"--max-queued-bytes", "Memory for large requests in progress",
                        uint64_t{256} << 20};
  Limit streams = {"--max-streams", "Open streaming calls", 1024};
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_LIMITS_H_
