#ifndef CURVESUM_FIELD_INTERNAL_BACKEND_LIST_H_
#define CURVESUM_FIELD_INTERNAL_BACKEND_LIST_H_

#include <cstdint>

// Slowest first. Those on SIMDe emulate their instructions, and only tests link them.
#define CURVESUM_FOR_EACH_BACKEND(X, ...) \
  X(pclmul_simde, __VA_ARGS__)            \
  X(avx2_simde, __VA_ARGS__)              \
  X(avx512_simde, __VA_ARGS__)            \
  X(portable, __VA_ARGS__)                \
  X(neon, __VA_ARGS__)                    \
  X(pclmul, __VA_ARGS__)                  \
  X(avx2_pclmul, __VA_ARGS__)             \
  X(avx2, __VA_ARGS__)                    \
  X(avx512, __VA_ARGS__)

namespace curvesum::internal {

#define CURVESUM_ENUMERATOR(backend, unused) backend,
enum class Backend : uint8_t { CURVESUM_FOR_EACH_BACKEND(CURVESUM_ENUMERATOR, ) };
#undef CURVESUM_ENUMERATOR
inline constexpr int kBackendCount = static_cast<int>(Backend::avx512) + 1;

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_BACKEND_LIST_H_
