#ifndef CURVESUM_CURVE_INTERNAL_POINT_ARRAY_H_
#define CURVESUM_CURVE_INTERNAL_POINT_ARRAY_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {

enum class Timing : uint8_t { kVariable, kConstant };

// Up to kMaxBatch points in the kernels' layout, so that an operation on all of them shares one
// inversion. They may be any points of the curve. The lanes past the last hold the identity.
//
// With Timing::kConstant only the sizes affect the time, and the points are wiped at the end.
// The stack is the caller's to wipe.
class PointArray {
 public:
  PointArray(const PreparedCurve& curve, Timing timing)
      : curve_(&curve),
        timing_(timing),
        lanes_(curve.lanes()),
        coordinate_words_(curve.spec().words()) {}
  PointArray(const PointArray&) = default;
  PointArray& operator=(const PointArray&) = delete;
  ~PointArray();

  const PreparedCurve& curve() const { return *curve_; }
  Timing timing() const { return timing_; }
  size_t size() const { return size_; }

  // New points are the identity.
  void Resize(size_t size);
  // The coordinates are canonical only after Canonicalize or Compress.
  AffinePoint Get(size_t i) const {
    return {Coordinate(OffsetOf(i)), Coordinate(OffsetOf(i) + pack_words() / 2)};
  }
  uint64_t WordOfY(size_t i, size_t w) const {
    return data()[OffsetOf(i) + (coordinate_words_ + w) * lanes_];
  }
  // Writes the words of x and then of y, for one point after another.
  void Unpack(uint64_t* out) const;
  void Set(size_t i, const AffinePoint& point);
  void CopyPoint(size_t to, const PointArray& source, size_t from);
  void Negate(size_t i);

  // Becomes `count` points, each the sum of the maps of the first `pieces` (1 or 2) field elements
  // in a message's `uniform_words` words of expanded bytes. Requires pieces * count <= kMaxBatch.
  void AssignMapped(const uint64_t* uniform, size_t uniform_words, size_t pieces, size_t count);

  // Adds point by point, and grows to the size of `terms` if that is larger. `terms` may be *this.
  void Add(const PointArray& terms);
  void MultiplyByCofactor();
  void Canonicalize();
  // As CurveKernels::compress. What is left is only to be read.
  void Compress();

  // The sum of all the points, canonical. Leaves the array empty.
  AffinePoint TakeSum();

 private:
  size_t packs() const { return curve_->PacksFor(size_); }
  size_t pack_words() const { return 2 * lanes_ * coordinate_words_; }
  std::span<uint64_t> storage() { return large_.empty() ? std::span<uint64_t>(small_) : large_; }
  uint64_t* data() { return storage().data(); }
  const uint64_t* data() const { return large_.empty() ? small_ : large_.data(); }
  void WipeIfSecret();
  // Of the lowest word of point i. The others follow, lanes_ apart.
  size_t OffsetOf(size_t i) const { return PackedOffset(i, 2 * coordinate_words_, lanes_); }
  Words Coordinate(size_t offset) const;
  // Changes the size, and leaves the values of any new points open.
  void Reserve(size_t size);
  void ClearSpareLanes();
  // Adds the last `count` packs to the first `count`, and drops them.
  void FoldPacks(size_t count);

  const PreparedCurve* curve_;
  Timing timing_;
  size_t lanes_;
  size_t coordinate_words_;
  size_t size_ = 0;
  // Two single points need no allocation. Beyond that they move to large_, which never shrinks.
  uint64_t small_[4 * kMaxWords] = {};
  WordBuffer large_;
};

// p + q, canonical, in constant time. `curve` has Width::kSingle.
AffinePoint AddPoints(const PreparedCurve& curve, const AffinePoint& p, const AffinePoint& q);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_POINT_ARRAY_H_
