// Scalar multiplication.
//
// A scalar is a Scalar, or an unsigned integer in big-endian bytes, which is taken modulo the order
// n of the curve. No bytes stand for zero. Each function fails on a scalar of more than
// kMaxScalarBytes. All may be called from any thread. Tables are built by the first call that needs
// them, and kept.

#ifndef CURVESUM_CURVE_MULTIPLY_H_
#define CURVESUM_CURVE_MULTIPLY_H_

#include <cstddef>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/curve/curve.h"
#include "curvesum/curve/point.h"
#include "curvesum/curve/point_batch.h"
#include "curvesum/curve/scalar.h"

namespace curvesum {

inline constexpr size_t kMaxScalarBytes = 1024;

// These two are constant-time in the point and in the scalar's bytes, though not in their number,
// and wipe their working memory.
absl::StatusOr<Point> Multiply(const Point& point, std::string_view scalar);
absl::StatusOr<Point> MultiplyGenerator(Curve curve, std::string_view scalar);
// The same for a Scalar. Times fails if the curves differ.
absl::StatusOr<Point> Times(const Scalar& scalar, const Point& point);
absl::StatusOr<Point> TimesGenerator(const Scalar& scalar);

// These are constant-time too, and are several times as fast for each point once there are dozens.
// They fail if the curves differ, and the second unless there is one scalar for each point.
absl::StatusOr<PointBatch> MultiplyBatch(const PointBatch& points, const Scalar& scalar);
absl::StatusOr<PointBatch> MultiplyBatch(const PointBatch& points, std::span<const Scalar> scalars);

// The rest are faster, and only for public points and scalars.
absl::StatusOr<Point> MultiplyVartime(const Point& point, std::string_view scalar);
absl::StatusOr<Point> MultiplyGeneratorVartime(Curve curve, std::string_view scalar);

// kP + lQ, which on the SEC curves is faster if either point is the generator. Fails if their
// curves differ.
absl::StatusOr<Point> MultiplyDoubleVartime(std::string_view k, const Point& p, std::string_view l,
                                            const Point& q);

// The sum of scalars[i] times points[i]. It fails as MultiplyBatch does.
absl::StatusOr<Point> SumOfProductsVartime(const PointBatch& points,
                                           std::span<const Scalar> scalars);

}  // namespace curvesum

#endif  // CURVESUM_CURVE_MULTIPLY_H_
