#include "curvesum/field/internal/kernels.h"

#include "curvesum/field/internal/apply_map.h"
#include "curvesum/field/internal/gf2m.h"
#include "curvesum/field/internal/limbs.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {
namespace {

template <int kM, class P>
struct Make {
  using F = Gf2m<kM, P>;

  static void Multiply(const uint64_t* a, const uint64_t* b, uint64_t* out, size_t packs) {
    for (size_t at = 0; at < packs * F::kStride; at += F::kStride) {
      Canonical(F::Load(a + at) * F::Load(b + at)).Store(out + at);
    }
  }

  static CURVESUM_RETURNS_VECTORS LowWords MultiplyOne(TwoWords a0, TwoWords a1, TwoWords a2,
                                                       TwoWords a3, TwoWords a4, TwoWords b0,
                                                       TwoWords b1, const TwoWords* b_rest,
                                                       TwoWords* out) {
    using One = Limbs<kM>;
    const One b = One::Generate([&](int i) CURVESUM_LAMBDA {
      return i == 0 ? b0 : i == 1 ? b1 : b_rest[i];
    });
    return One::template ProductInline<2 * kM - 1, kM>(One::OfArguments({a0, a1, a2, a3, a4}), b)
        .AsResult(out);
  }

  static void MultiplyAddSquare(const uint64_t* a, const uint64_t* b, const uint64_t* c,
                                uint64_t* out, size_t packs) {
    for (size_t at = 0; at < packs * F::kStride; at += F::kStride) {
      const auto sum = WideProduct(F::Load(a + at), F::Load(b + at)) + WideSquare(F::Load(c + at));
      Canonical(F::Reduce(sum)).Store(out + at);
    }
  }

  static void SquareRepeatedly(const uint64_t* a, int times, uint64_t* out, size_t packs) {
    for (size_t at = 0; at < packs * F::kStride; at += F::kStride) {
      F x = F::Load(a + at);
      for (int i = 0; i < times; ++i) x = F::SquareInline(x);
      Canonical(x).StoreForCaller(out + at);
    }
  }

  static void Traces(const uint64_t* a, uint64_t* out, size_t packs) {
    for (size_t i = 0; i < packs; ++i) {
      P::Store(out + i * P::kLanes, Trace(F::Load(a + i * F::kStride)) & 1);
    }
  }

  static void Matrix(const void* matrix, uint64_t* a, size_t packs) {
    ForEachGroup<F>(
        packs, [&](size_t i) { return F::Load(a + i * F::kStride); },
        [&](F* group) { ApplyToGroup(matrix, group); },
        [&](size_t i, const F& image) { image.Store(a + i * F::kStride); });
  }

  static void Table(MapForm form, const void* table, uint64_t* a) {
    if constexpr (P::kLanes == 1) ApplyTable(form, table, F::Load(a)).Store(a);
  }

  static constexpr FieldKernels kTable = {
      .lanes = P::kLanes,
      .power_form = kPowerForm<P>,
      .array_form = kArrayForm<P>,
      .multiply = Multiply,
      .multiply_one = Make<kM, Single>::MultiplyOne,
      .multiply_add_square = MultiplyAddSquare,
      .square = SquareRepeatedly,
      .trace = Traces,
      .apply_matrix = Matrix,
      .apply_table = P::kLanes == 1 ? Table : nullptr,
  };
};

}  // namespace

extern constinit const PerField<FieldKernels> kFieldKernels = TablesPerField<FieldKernels, Make>();

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE
