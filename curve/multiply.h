// Scalar multiplication.
//
// A scalar is an unsigned integer in big-endian bytes, taken modulo the order n of the curve. No
// bytes stand for zero. Each function fails on a scalar of more than kMaxScalarBytes. All may be
// called from any thread. Tables are built by the first call that needs them, and kept.

#ifndef CURVESUM_CURVE_MULTIPLY_H_
#define CURVESUM_CURVE_MULTIPLY_H_

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/curve/curve.h"
#include "curvesum/curve/point.h"

namespace curvesum {

inline constexpr size_t kMaxScalarBytes = 1024;

// These two are constant-time in the point and in the scalar's bytes, though not in their number,
// and wipe their working memory.
absl::StatusOr<Point> Multiply(const Point& point, std::string_view scalar);
absl::StatusOr<Point> MultiplyGenerator(Curve curve, std::string_view scalar);

// The rest are faster, and only for public points and scalars.
absl::StatusOr<Point> MultiplyVartime(const Point& point, std::string_view scalar);
absl::StatusOr<Point> MultiplyGeneratorVartime(Curve curve, std::string_view scalar);

// kP + lQ, which is faster if either point is the generator. Fails if their curves differ.
absl::StatusOr<Point> MultiplyDoubleVartime(std::string_view k, const Point& p, std::string_view l,
                                            const Point& q);

}  // namespace curvesum

#endif  // CURVESUM_CURVE_MULTIPLY_H_
