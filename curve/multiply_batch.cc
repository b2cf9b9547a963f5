#include <algorithm>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/point_store.h"
#include "curvesum/curve/internal/secret_multiply.h"
#include "curvesum/curve/internal/sum_of_products.h"
#include "curvesum/curve/multiply.h"
#include "curvesum/field/internal/wipe_stack.h"

namespace curvesum {
namespace {

using internal::BatchMultiplier;
using internal::CurveAccess;
using internal::PointArray;
using internal::PointStore;
using internal::PreparedCurve;
using internal::Width;

absl::Status CheckScalars(const PointBatch& points, std::span<const Scalar> scalars,
                          size_t wanted) {
  if (scalars.size() != wanted) {
    return absl::InvalidArgumentError(
        absl::StrCat("there are ", scalars.size(), " scalars for ", points.size(), " points"));
  }
  const Curve curve = points.curve();
  const auto other =
      std::ranges::find_if(scalars, [&](const Scalar& k) { return k.curve() != curve; });
  if (other == scalars.end()) return internal::ActiveBackend().status();
  return CurveAccess::CheckSameCurve(curve, "batch", other->curve(), "scalar");
}

void MultiplyAll(const PreparedCurve& curve, const PointStore& in, std::span<const Scalar> scalars,
                 BatchMultiplier& multiplier, PointStore& out) {
  PointArray array(curve, internal::Timing::kConstant);
  if (scalars.size() == 1) multiplier.SetAllScalars(CurveAccess::WordsOf(scalars[0]));
  for (size_t first = 0; first < in.size(); first += BatchMultiplier::kBatchSize) {
    array.Pack(in.coordinates(first), std::min(in.size() - first, BatchMultiplier::kBatchSize));
    for (size_t i = 0; scalars.size() > 1 && i < array.size(); ++i)
      multiplier.SetScalar(i, CurveAccess::WordsOf(scalars[first + i]));
    multiplier.Multiply(array);
    out.Encode(first, array);
  }
}

// On gls254 a batch in lanes pays for 63 inversions.
size_t LeastForLanes(const internal::CurveSpec& spec) {
  if (!spec.quadratic()) return 3;
  const internal::Backend backend = internal::ActiveBackendOrDie();
  return backend == internal::Backend::avx512 ? 21 : backend == internal::Backend::avx2 ? 25 : 12;
}

// There is one scalar, or one for each point.
PointBatch Products(const PointBatch& points, std::span<const Scalar> scalars) {
  const PointStore& in = CurveAccess::StoreOf(points);
  auto out = std::make_shared<PointStore>(in.spec(), in.size());
  const bool in_lanes = in.size() >= LeastForLanes(in.spec());
  const PreparedCurve& curve =
      CurveAccess::Prepare(points.curve(), in_lanes ? Width::kLanes : Width::kSingle);
  BatchMultiplier multiplier(curve, in.size());
  internal::WipingStack(multiplier.StackBytes(),
                        [&] { MultiplyAll(curve, in, scalars, multiplier, *out); });
  return CurveAccess::BatchOf(std::move(out));
}

}  // namespace

absl::StatusOr<PointBatch> MultiplyBatch(const PointBatch& points, const Scalar& scalar) {
  if (absl::Status status = CheckScalars(points, {&scalar, 1}, 1); !status.ok()) return status;
  return Products(points, {&scalar, 1});
}

absl::StatusOr<PointBatch> MultiplyBatch(const PointBatch& points,
                                         std::span<const Scalar> scalars) {
  if (absl::Status status = CheckScalars(points, scalars, points.size()); !status.ok())
    return status;
  return Products(points, scalars);
}

absl::StatusOr<Point> SumOfProductsVartime(const PointBatch& points,
                                           std::span<const Scalar> scalars) {
  if (absl::Status status = CheckScalars(points, scalars, points.size()); !status.ok())
    return status;
  std::vector<internal::ScalarWords> words(scalars.size());
  std::ranges::transform(scalars, words.begin(), CurveAccess::WordsOf);
  const uint64_t* const list[] = {CurveAccess::StoreOf(points).coordinates(0)};
  return CurveAccess::PointOf(points.curve(),
                              SumsOfProducts(CurveAccess::Prepare(points.curve()), words, list)[0]);
}

}  // namespace curvesum
