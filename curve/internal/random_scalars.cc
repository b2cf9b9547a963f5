#include "curvesum/curve/internal/random_scalars.h"

#include <algorithm>

#include "curvesum/field/internal/secrets.h"

namespace curvesum::internal {

absl::Status DrawScalars(const ScalarRing& ring, std::span<ScalarWords> out) {
  constexpr size_t kAtOnce = 256;
  const size_t size = ring.bytes() + 16;
  SecretVector<char> bytes;
  for (size_t i = 0; i < out.size(); ++i) {
    if (i % kAtOnce == 0) {
      bytes.resize(std::min(kAtOnce, out.size() - i) * size);
      if (absl::Status status = GetRandomBytes(bytes); !status.ok()) return status;
    }
    out[i] = ring.Reduce(ViewOf(bytes).substr(i % kAtOnce * size, size));
    out[i].word[0] |= IsZero(out[i]);
  }
  return absl::OkStatus();
}

}  // namespace curvesum::internal
