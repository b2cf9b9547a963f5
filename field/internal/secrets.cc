#include "curvesum/field/internal/secrets.h"

#include <sys/random.h>

#include <cerrno>

namespace curvesum::internal {

absl::Status GetRandomBytes(std::span<char> bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t got = getrandom(&bytes[done], bytes.size() - done, 0);
    if (got < 0 && errno != EINTR)
      return absl::UnavailableError(
          absl::ErrnoToStatus(errno, "cannot get random bytes").message());
    if (got > 0) done += got;
  }
  MarkSecret(bytes.data(), bytes.size());
  return absl::OkStatus();
}

__attribute__((weak)) void MarkSecret(const void* /*bytes*/, size_t /*size*/) {}
__attribute__((weak)) void MarkPublic(const void* /*bytes*/, size_t /*size*/) {}

}  // namespace curvesum::internal
