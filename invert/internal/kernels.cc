#include "curvesum/invert/internal/kernels.h"

#include "curvesum/invert/internal/itoh_tsujii.h"
#include "curvesum/invert/internal/montgomery.h"
#include "curvesum/invert/plans/chains.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {
namespace {

template <int kM, class P>
struct Make {
  using F = Gf2m<kM, P>;
  using Word = typename P::Word;

  static void Interpreted(const Program& program, const uint64_t* in, uint64_t* out) {
    const auto chain = [&](auto x) CURVESUM_LAMBDA { return Interpret<F>(program, x); };
    if constexpr (kIsInQuarters<ChainValue<F, false>>) {
      if (IsTable(program.form)) return InvertByChain<F, true>(in, out, chain);
    }
    InvertByChain<F, false>(in, out, chain);
  }

  template <class Chosen>
  static void Compiled(const Program& program, const uint64_t* in, uint64_t* out) {
    InvertByChain<F, Chosen::kHasTables>(
        in, out, [&](auto x) CURVESUM_LAMBDA { return Chosen::Run(program, x); });
  }

  template <PlanUse kUse, bool kForIntel>
  static constexpr StraightLine StraightLineFor() {
    using Chosen = typename Chain<Backend::CURVESUM_KERNEL_NAMESPACE, kM, kUse, kForIntel>::Code;
    using T = ChainValue<F, Chosen::kHasTables>;
    if constexpr (kIsInQuarters<T> && !kInlinesSteps<T, false>) {
      return {};  // The interpreter is faster, since it keeps these wide values in registers.
    } else {
      return {Chosen::kPlan, Compiled<Chosen>};
    }
  }

  // A pack from elements that lie one after another, and back.
  static CURVESUM_INLINE F Gather(const uint64_t* elements) {
    return F::Generate([&](int i) CURVESUM_LAMBDA {
      Word word = {};
      CURVESUM_UNROLL
      for (int lane = 0; lane < P::kLanes; ++lane) word[lane] = elements[lane * F::kWords + i];
      return word;
    });
  }
  static CURVESUM_INLINE void Scatter(const F& x, uint64_t* elements) {
    CURVESUM_UNROLL
    for (size_t at = 0; at < F::kStride; ++at)
      elements[at] = x.word[at % F::kWords][at / F::kWords];
  }

  // Requires count <= kMaxBatch.
  static void InvertSome(const Program& program, const uint64_t* in, uint64_t* out, size_t count,
                         uint64_t* scratch) {
    const size_t whole = count / P::kLanes;
    const size_t spare_bytes = count % P::kLanes * F::kWords * sizeof(uint64_t);
    uint64_t last[F::kStride] = {};
    __builtin_memcpy(last, in + whole * F::kStride, spare_bytes);
    const size_t packs = whole + (spare_bytes > 0);
    constexpr size_t kDivisionWordsPerPack = DivisionScratchWords(1, kM, P::kLanes);
    auto* zero = reinterpret_cast<Word*>(scratch + packs * kDivisionWordsPerPack);
    DivideByEach(
        program, F::One(), packs, scratch,
        [&](size_t i) CURVESUM_LAMBDA {
          const F x = Gather(i < whole ? in + i * F::kStride : last);
          zero[i] = IsZero(x);
          return OneForZero(x, zero[i]);
        },
        [&](size_t i, const F& inverse) CURVESUM_LAMBDA {
          // The inverse of the 1 that stood in for a zero is 1, and 1 + 1 = 0.
          Scatter(AddBit(Canonical(inverse), zero[i]), i < whole ? out + i * F::kStride : last);
        });
    __builtin_memcpy(out + whole * F::kStride, last, spare_bytes);
  }

  static void InvertBatch(const Program& program, const uint64_t* in, uint64_t* out, size_t count,
                          uint64_t* scratch) {
    for (size_t done = 0; done < count; done += kMaxBatch) {
      const size_t left = count - done;
      InvertSome(program, in + done * F::kWords, out + done * F::kWords,
                 left < kMaxBatch ? left : kMaxBatch, scratch);
    }
  }

  template <PlanUse... kUses>
  static constexpr InvertKernels TableFor() {
    return {
        .interpret = Interpreted,
        .straight_lines = {StraightLineFor<kUses, false>()..., StraightLineFor<kUses, true>()...},
        .invert_batch = InvertBatch,
    };
  }

  static constexpr InvertKernels kTable = [] {
    if constexpr (P::kLanes == 1) {
      return TableFor<PlanUse::kConstantTime, PlanUse::kVariableTime>();
    } else {
      return TableFor<PlanUse::kLanes>();
    }
  }();
};

}  // namespace

extern constinit const PerField<InvertKernels> kInvertKernels =
    TablesPerField<InvertKernels, Make>();

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE
