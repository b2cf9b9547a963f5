#ifndef CURVESUM_VERIFY_SIDES_REMOTE_SSH_ADDRESS_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_SSH_ADDRESS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace curvesum::verify {

// ssh://[user@]host[:port]/SOURCE
struct SshAddress {
  static bool IsOne(std::string_view text) { return text.starts_with("ssh://"); }
  // Fails on a user or a host that ssh or a shell could take for anything else.
  static absl::StatusOr<SshAddress> Parse(std::string_view url);

  std::string user = {};  // These two may be empty.
  std::string port = {};
  std::string host = {};
  std::string source = {};
};

struct SshOptions {
  std::optional<std::string> shell = {};  // --rsh: words parted by spaces, which quotes may join.
  std::string program = "curvesum";
};

// What starts `curvesum remote` there. It has nothing of the source, which travels as data.
absl::StatusOr<std::vector<std::string>> SshCommand(const SshAddress& address,
                                                    const SshOptions& options);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_SSH_ADDRESS_H_
