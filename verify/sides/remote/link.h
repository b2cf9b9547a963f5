#ifndef CURVESUM_VERIFY_SIDES_REMOTE_LINK_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_LINK_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/interface.h"

namespace curvesum::verify {

// A connection between two ends of a diff.
class Link : public Interface {
 public:
  // Fills a prefix of `out`, and returns its length: 0 once the other end is gone.
  virtual absl::StatusOr<size_t> Read(std::span<char> out) = 0;
  virtual absl::Status Write(std::string_view bytes) = 0;
  // Why the other end is gone. `greeted` tells whether it ever spoke.
  virtual absl::Status WhyGone(bool greeted) = 0;
};

// The serving end speaks first: this, the version in decimal and an LF.
inline constexpr std::string_view kGreeting =
    "\x89"
    "curvesum diff ";
// Fails unless the other end's version of the protocol is ours.
absl::Status RequireSameVersion(std::string_view other_end, int version);

// Messages on a link, each after four bytes for its length.
class Messenger {
 public:
  explicit Messenger(Link& link) : link_(link) {}

  absl::Status SendGreeting();
  absl::Status ReceiveGreeting();

  // Unless it is the last for now, a short message waits in a buffer.
  absl::Status Send(std::string_view message, bool last = true);

  // None if the other end is gone, and left no message unfinished. It takes memory only as bytes
  // arrive.
  absl::StatusOr<std::optional<std::string>> Receive(size_t most_bytes);

 private:
  // Appends until `bytes` has `size`, and returns false if the other end went away first.
  absl::StatusOr<bool> Fill(std::string& bytes, size_t size);

  Link& link_;
  std::string unsent_;
  std::string received_;
  size_t taken_ = 0;  // Of received_.
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_LINK_H_
