#include "curvesum/invert/internal/kernels.h"

#include <type_traits>

#include "curvesum/invert/internal/itoh_tsujii.h"
#include "curvesum/invert/internal/montgomery.h"
#include "curvesum/invert/plans/chains.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {
namespace {

template <int kM, class P>
struct Make {
  using F = Gf2m<kM, P>;
  using Word = typename P::Word;

  // Runs any program. Like the code of a Chain, it finds the square root of the inverse.
  template <bool kTables>
  struct Interpreter {
    static constexpr bool kHasTables = kTables;
    template <class T>
    static CURVESUM_INLINE T Run(const Program& program, const T& x) {
      return Interpret<F>(program, x);
    }
  };

  template <class Code>
  static CURVESUM_NOINLINE CURVESUM_RETURNS_VECTORS LowWords InRegisters(TwoWords a0, TwoWords a1,
                                                                         TwoWords a2, TwoWords a3,
                                                                         TwoWords a4,
                                                                         const Program& program,
                                                                         TwoWords* out) {
    using T = ChainValue<F, Code::kHasTables>;
    if constexpr (std::is_same_v<Code, Interpreter<false>> && kIsInQuarters<T>) {
      if (IsTable(program.form))
        return InRegisters<Interpreter<true>>(a0, a1, a2, a3, a4, program, out);
    }
    const T root = Code::Run(program, T::OfArguments({a0, a1, a2, a3, a4}));
    return T::template SquareInline<kM>(root).AsResult(out);
  }

  template <class Code>
  static void OnPack(const Program& program, const uint64_t* in, uint64_t* out) {
    if constexpr (P::kLanes == 1) {
      RunInRegisters(InRegisters<Code>, program, Limbs<kM>::Load(in)).Store(out);
    } else {
      Canonical(F::SquareInline(Code::Run(program, F::Load(in)))).Store(out);
    }
  }

  template <class Code>
  static constexpr Routine RoutineOf() {
    if constexpr (P::kLanes == 1) {
      return {OnPack<Code>, InRegisters<Code>};
    } else {
      return {OnPack<Code>, nullptr};
    }
  }

  template <PlanUse kUse, bool kForIntel>
  static constexpr StraightLine StraightLineFor() {
    using Chosen = typename Chain<Backend::CURVESUM_KERNEL_NAMESPACE, kM, kUse, kForIntel>::Code;
    using T = ChainValue<F, Chosen::kHasTables>;
    if constexpr (kIsInQuarters<T> && !kInlinesSteps<T, false>) {
      return {};  // The interpreter is faster, since it keeps these wide values in registers.
    } else {
      return {Chosen::kPlan, RoutineOf<Chosen>()};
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
        .interpret = RoutineOf<Interpreter<false>>(),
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
