#ifndef CURVESUM_CURVE_INTERNAL_POINT_ARRAY_H_
#define CURVESUM_CURVE_INTERNAL_POINT_ARRAY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/field/internal/memory.h"
#include "curvesum/field/internal/scratch.h"

namespace curvesum::internal {

enum class Timing : uint8_t { kVariable, kConstant };

// Up to kMaxBatch points in the kernels' layout, so that an operation on all of them shares one
// inversion. They may be any points of the curve. The lanes past the last hold the identity.
//
// With Timing::kConstant only the sizes affect the time, and the points and the scratch are wiped
// at the end. The stack is the caller's to wipe. If an allocation fails in Add or TakeSum, the sum
// of the points stays as it was.
class PointArray {
 public:
  PointArray(const PreparedCurve& curve, Timing timing)
      : scratch_(timing == Timing::kConstant),
        curve_(&curve),
        timing_(timing),
        lanes_(curve.lanes()),
        coordinate_words_(curve.spec().words()) {}
  PointArray(const PointArray&) = default;
  PointArray& operator=(const PointArray&) = delete;
  ~PointArray();

  const PreparedCurve& curve() const { return *curve_; }
  Timing timing() const { return timing_; }
  size_t size() const { return size_; }

  // Allocates all that the operations on up to `size` points need, other than TakeSum.
  void Reserve(size_t size);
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
  // Undoes that: becomes the points of `pool` that `indices` name, or its first `count`.
  void Gather(const uint64_t* pool, std::span<const uint32_t> indices);
  void Pack(const uint64_t* pool, size_t count);
  // The packs, for a kernel that keeps the identity as it is.
  uint64_t* data() { return storage().data(); }
  void Set(size_t i, const AffinePoint& point);
  void CopyPoint(size_t to, const PointArray& source, size_t from);
  void Negate(size_t i);

  // Becomes `count` points, each the sum of the maps of the first `pieces` (1 or 2) field elements
  // in a message's `uniform_words` words of expanded bytes. Requires pieces * count <= kMaxBatch.
  void AssignMapped(const uint64_t* uniform, size_t uniform_words, size_t pieces, size_t count);

  // Becomes points with the same sum as after AssignMapped with one piece, but perhaps fewer.
  void AssignMappedForSum(const uint64_t* uniform, size_t uniform_words, size_t count);

  // Adds point by point, and grows to the size of `terms` if that is larger. `terms` may be *this.
  void Add(const PointArray& terms);
  void MultiplyByCofactor();
  void Canonicalize();
  // As CurveKernels::compress. Afterwards the array may only be read.
  void Compress();

  // As CurveKernels::decompress. Returns the first point that is not valid and why, if there is
  // one.
  std::optional<std::pair<size_t, Verdict>> Decompress();

  // The sum of all the points, canonical. Leaves the array empty.
  AffinePoint TakeSum();

 private:
  size_t packs() const { return curve_->PacksFor(size_); }
  size_t pack_words() const { return 2 * lanes_ * coordinate_words_; }
  std::span<uint64_t> storage() { return large_.empty() ? std::span<uint64_t>(small_) : large_; }
  const uint64_t* data() const { return large_.empty() ? small_ : large_.data(); }
  void WipeIfSecret();
  // The offset of the lowest word of point i. The others follow, lanes_ apart.
  size_t OffsetOf(size_t i) const { return PackedOffset(i, 2 * coordinate_words_, lanes_); }
  Words Coordinate(size_t offset) const;
  void GrowStorage(size_t size);
  // Changes the size. Any new points have no defined value.
  void SetSize(size_t size);
  uint64_t* ScratchFor(size_t packs) {
    return scratch_.Reserve(DivisionScratchWords(packs, curve_->spec().m, lanes_));
  }
  void ClearSpareLanes();
  // Adds the last `count` packs to the first `count`, and drops them.
  void FoldPacks(size_t count);

  // Two single points need no allocation for their scratch.
  Scratch<DivisionScratchWords(2, kFields[kFieldCount - 1].m, 1)> scratch_;
  const PreparedCurve* curve_;
  Timing timing_;
  size_t lanes_;
  size_t coordinate_words_;
  size_t size_ = 0;
  // Two single points need no allocation. Beyond that they move to large_, which never shrinks.
  uint64_t small_[4 * kMaxWords] = {};
  WordBuffer large_;
};

// The stack to wipe after any operations on a PointArray of this curve, with room for the frames of
// the caller's own work.
size_t PointArrayStackBytes(const PreparedCurve& curve);

// p + q, canonical, in constant time. `curve` has Width::kSingle.
AffinePoint AddPoints(const PreparedCurve& curve, const AffinePoint& p, const AffinePoint& q);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_POINT_ARRAY_H_
