#include "curvesum/invert/internal/element_words.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <functional>

#include "absl/strings/str_cat.h"
#include "curvesum/field/internal/wipe_stack.h"
#include "curvesum/invert/internal/inverter.h"

namespace curvesum::internal {
namespace {

// The stack of one inversion holds the temporaries of a product, and the values of its plan, which
// in limbs take half the room of a pack.
size_t InversionStackBytes(int m, size_t steps = kMaxPlanSteps) {
  return 512 + StackBytesOfPacks(steps / 2 + 16, WordsOf(m), /*lanes=*/1);
}

// 1/x = r / (r x), and r x is uniform among the elements other than zero if r is.
absl::Status InvertBehindFactor(int m, uint64_t* x) {
  const absl::StatusOr<Backend> backend = ActiveBackend();
  if (!backend.ok()) return backend.status();
  const int words = WordsOf(m);
  Words r;
  while (r == Words{}) {
    if (getentropy(r.word, words * sizeof(uint64_t)) != 0) {
      return absl::ErrnoToStatus(errno, "cannot get random bytes for blinding");
    }
    r.word[words - 1] &= ~uint64_t{0} >> (64 * words - m);
  }
  // A zero stays zero under any factor, so it is replaced by 1, and 1 is subtracted from the
  // result.
  uint64_t any_bits = 0;
  for (int i = 0; i < words; ++i) any_bits |= x[i];
  const uint64_t is_zero = (~any_bits & (any_bits - 1)) >> 63;
  x[0] ^= is_zero;
  const FieldKernels& field = FieldKernelsFor(*backend, m, Width::kSingle);
  field.multiply(x, r.word, x, 1);
  Inverter::For(*backend, m, PlanUse::kVariableTime).Invert(x, x);
  field.multiply(x, r.word, x, 1);
  x[0] ^= is_zero;
  return absl::OkStatus();
}

std::atomic<const Program*> vartime_programs[kBackendCount][kFieldCount];

[[gnu::noinline]] CURVESUM_RETURNS_VECTORS LowWords FindProgramAndInvert(TwoWords a0, TwoWords a1,
                                                                         TwoWords a2, TwoWords a3,
                                                                         TwoWords a4, int field,
                                                                         TwoWords* out) {
  const Backend backend = ActiveBackendOrDie();
  const Program& program =
      Inverter::For(backend, kFields[field].m, PlanUse::kVariableTime).program();
  vartime_programs[static_cast<int>(backend)][field].store(&program, std::memory_order_release);
  return program.invert.in_registers(a0, a1, a2, a3, a4, program, out);
}

}  // namespace

void InvertElement(int m, uint64_t* x) {
  const Inverter& inverter = Inverter::For(ActiveBackendOrDie(), m, PlanUse::kConstantTime);
  WipingStack(InversionStackBytes(m, inverter.program().size), [&] { inverter.Invert(x, x); });
}

// Even a rare call that returned here would make it keep the element in memory.
CURVESUM_RETURNS_VECTORS LowWords InverseVartime(TwoWords a0, TwoWords a1, TwoWords a2, TwoWords a3,
                                                 TwoWords a4, int field, TwoWords* out) {
  const int backend = active_backend.load(std::memory_order_relaxed);
  const Program* const program =
      backend < 0 ? nullptr : vartime_programs[backend][field].load(std::memory_order_acquire);
  if (program == nullptr) return FindProgramAndInvert(a0, a1, a2, a3, a4, field, out);
  return program->invert.in_registers(a0, a1, a2, a3, a4, *program, out);
}

absl::Status InvertElementBlinded(int m, uint64_t* x) {
  return WipingStack(1024 + InversionStackBytes(m), [&] { return InvertBehindFactor(m, x); });
}

void InvertElements(int m, const uint64_t* in, uint64_t* out, size_t count) {
  // Below this, inverting a whole pack costs more than its lanes save in products.
  constexpr size_t kLeastForLanes = 8;
  const PlanUse use = count < kLeastForLanes ? PlanUse::kConstantTime : PlanUse::kLanes;
  Inverter::For(ActiveBackendOrDie(), m, use).InvertBatch(in, out, count);
}

absl::Status CheckBatch(std::span<const std::byte> in, std::span<const std::byte> out,
                        size_t element_size) {
  if (in.size() != out.size()) {
    return absl::InvalidArgumentError(absl::StrCat("InvertBatch has ", in.size() / element_size,
                                                   " inputs and room for ",
                                                   out.size() / element_size, " outputs"));
  }
  const auto [low, high] = std::minmax({in.data(), out.data()}, std::less());
  if (low != high && std::less()(high, low + in.size())) {
    return absl::InvalidArgumentError("the outputs of InvertBatch overlap its inputs in part");
  }
  return ActiveBackend().status();
}

}  // namespace curvesum::internal
