// The time of one 64-bit carry-less product, when the multiplier has nothing to wait for.

#if defined(__x86_64__)

#include "curvesum/bench/support.h"
#include "curvesum/field/backend.h"

namespace curvesum::bench {
namespace {

// 512 instructions, none of which reads what another wrote.
#define CURVESUM_MULTIPLY_IN(kind)                                                                 \
  asm volatile(".rept 128; .irp out, 1, 2, 3, 4; vpclmulqdq $0, %%" kind "0, %%" kind "0, %%" kind \
               "\\out; .endr; .endr" ::                                                            \
                   : "xmm1", "xmm2", "xmm3", "xmm4")

void Multiplier(benchmark::State& state) {
  const std::string_view backend = BackendName().value();
  if (backend == "avx512") {
    for (auto _ : state) CURVESUM_MULTIPLY_IN("zmm");
  } else if (backend == "avx2") {
    for (auto _ : state) CURVESUM_MULTIPLY_IN("ymm");
  } else {
    return state.SkipWithMessage("only for the back ends with VPCLMULQDQ");
  }
  asm volatile("vzeroupper");
  PerItem(state, size_t{512} * (backend == "avx512" ? 4 : 2));
}
BENCHMARK(Multiplier);

}  // namespace
}  // namespace curvesum::bench

#endif
