#include "curvesum/curve/point_batch.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/point_store.h"
#include "curvesum/field/internal/check.h"
#include "curvesum/field/internal/wipe_stack.h"

namespace curvesum {

using internal::CurveAccess;
using internal::kMaxBatch;
using internal::PointArray;
using internal::PointStore;
using internal::PreparedCurve;

namespace {

absl::Status AtPoint(size_t index, const absl::Status& status) {
  return {status.code(), absl::StrCat("point ", index, ": ", status.message())};
}

}  // namespace

PointBatch::PointBatch(std::shared_ptr<const PointStore> points) : points_(std::move(points)) {}

absl::StatusOr<PointBatch> PointBatch::Of(Curve curve, std::span<const Point> points) {
  if (absl::Status status = internal::ActiveBackend().status(); !status.ok()) return status;
  for (size_t i = 0; i < points.size(); ++i) {
    if (points[i].curve() != curve)
      return AtPoint(i, CurveAccess::CheckSameCurve(curve, "batch", points[i].curve(), "point"));
  }
  const PreparedCurve& prepared = CurveAccess::Prepare(curve, internal::WidthFor(points.size()));
  auto store = std::make_shared<PointStore>(prepared.spec(), points.size());
  internal::WipingStack(PointArrayStackBytes(prepared), [&] {
    PointArray array(prepared, internal::Timing::kConstant);
    for (size_t first = 0; first < points.size(); first += kMaxBatch) {
      array.Resize(std::min(points.size() - first, kMaxBatch));
      for (size_t i = 0; i < array.size(); ++i)
        array.Set(i, CurveAccess::CoordinatesOf(points[first + i]));
      store->Encode(first, array);
    }
  });
  return PointBatch(std::move(store));
}

absl::StatusOr<PointBatch> PointBatch::Decode(Curve curve, std::string_view packed) {
  return CurveAccess::DecodeBatch(curve, packed, 0);
}

absl::StatusOr<PointBatch> CurveAccess::DecodeBatch(Curve curve, std::string_view packed,
                                                    size_t first_index) {
  if (absl::Status status = internal::ActiveBackend().status(); !status.ok()) return status;
  const size_t size = CompressedSize(CurveAccess::SpecOf(curve));
  if (packed.size() % size != 0) {
    return absl::InvalidArgumentError(absl::StrCat(packed.size(), " bytes are no whole number of ",
                                                   curve.name(), " points, which have ", size,
                                                   " each"));
  }
  const PreparedCurve& prepared =
      CurveAccess::Prepare(curve, internal::WidthFor(packed.size() / size));
  auto store = std::make_shared<PointStore>(prepared.spec(), packed.size() / size);
  PointArray array(prepared, internal::Timing::kVariable);
  for (size_t first = 0; first < store->size(); first += kMaxBatch) {
    const std::string_view part = packed.substr(first * size, kMaxBatch * size);
    if (const auto bad = DecodePoints(part, array))
      return AtPoint(first_index + first + bad->index, bad->why);
    store->SetDecoded(first, array, part);
  }
  return PointBatch(std::move(store));
}

// A batch that was moved from is empty.
const PointStore& PointBatch::store() const {
  static const auto* const none = new PointStore(CurveAccess::SpecOf(Curve()), 0);
  return points_ == nullptr ? *none : *points_;
}

Curve PointBatch::curve() const { return CurveAccess::CurveOf(store().spec()); }

size_t PointBatch::size() const { return store().size(); }

Point PointBatch::operator[](size_t i) const {
  CURVESUM_CHECK(i < size());
  return CurveAccess::PointOf(
      curve(), internal::PointWords::Read(points_->coordinates(i), points_->spec().words()));
}

std::string_view PointBatch::bytes(size_t i) const {
  CURVESUM_CHECK(points_ != nullptr && i < points_->size());
  const size_t size = CompressedSize(points_->spec());
  const char* const first = points_->packed().data() + i * size;
  // On a SEC curve the first byte is 2 or 3, or 0 for the identity.
  return {first, points_->spec().quadratic() ? size : 1 + (*first >> 1) * (size - 1)};
}

std::string_view PointBatch::packed() const { return store().packed(); }

}  // namespace curvesum
