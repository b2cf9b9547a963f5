// Points as bytes, section 2 of docs/spec.md.

#ifndef CURVESUM_CURVE_INTERNAL_POINT_BYTES_H_
#define CURVESUM_CURVE_INTERNAL_POINT_BYTES_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/curve/internal/point_array.h"

namespace curvesum::internal {

// The size of a compressed point. The identity of a SEC curve is shorter: one byte.
constexpr size_t CompressedSize(const CurveSpec& spec) {
  return spec.bytes() + (spec.quadratic() ? 0 : 1);
}

// Writes point i of an array on which Compress was called, and returns its size. `out` has room for
// CompressedSize bytes.
size_t WriteCompressed(const PointArray& compressed, size_t i, char* out);

// The bytes of one such point, of whose y only the first four words count.
std::string EncodeCompressed(const CurveSpec& spec, const AffinePoint& compressed);

struct BadPoint {
  size_t index;
  absl::Status why;
};

// Makes `points` those in `bytes`, or returns the first that is no point of the subgroup. Each has
// CompressedSize bytes, so the identity is all zeros. Requires at most kMaxBatch of them.
std::optional<BadPoint> DecodePoints(std::string_view bytes, PointArray& points);

// In the following, `curve` has Width::kSingle, and the points are of the prime-order subgroup.

std::string EncodePoint(const PreparedCurve& curve, const AffinePoint& point);

// Requires a SEC curve.
std::string EncodeUncompressed(const CurveSpec& spec, const AffinePoint& point);

enum class PointForms : uint8_t { kCompressed, kCompressedOrUncompressed };

// Fails with the reason unless `bytes` are such a point.
absl::StatusOr<AffinePoint> DecodePoint(const PreparedCurve& curve, std::string_view bytes,
                                        PointForms forms);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_POINT_BYTES_H_
