#include <algorithm>
#include <vector>

#include "curvesum/field/internal/secrets.h"
#include "curvesum/tests/constant_time/taint.h"
#include "valgrind/memcheck.h"

namespace curvesum::testing {

void Taint(std::span<const std::byte> secret) {
  CURVESUM_CHECK(RUNNING_ON_VALGRIND);
  VALGRIND_MAKE_MEM_UNDEFINED(secret.data(), secret.size());
}

bool IsTainted(std::span<const std::byte> bytes) {
  std::vector<char> undefined(bytes.size());
  CURVESUM_CHECK(VALGRIND_GET_VBITS(bytes.data(), undefined.data(), bytes.size()) == 1);
  return std::ranges::any_of(undefined, [](char bits) { return bits != 0; });
}

size_t Reports() { return VALGRIND_COUNT_ERRORS; }

// Valgrind has no AVX-512, so that source runs on SIMDe. The other emulated back ends cannot: SIMDe
// does a byte shuffle by indexing memory.
bool CanFollow(internal::Backend backend) {
  return backend == SourceOf(backend) || backend == internal::Backend::avx512_simde;
}

bool CanFollowSha2() { return true; }

}  // namespace curvesum::testing

void curvesum::internal::MarkSecret(const void* bytes, size_t size) {
  testing::Taint({static_cast<const std::byte*>(bytes), size});
}

void curvesum::internal::MarkPublic(const void* bytes, size_t size) {
  VALGRIND_MAKE_MEM_DEFINED(bytes, size);
}
