#include "curvesum/curve/internal/point_array.h"

#include <algorithm>
#include <bit>

namespace curvesum::internal {

PointArray::~PointArray() { WipeIfSecret(); }

void PointArray::WipeIfSecret() {
  if (timing_ == Timing::kConstant) Wipe(data(), storage().size_bytes());
}

void PointArray::Reserve(size_t size) {
  CURVESUM_CHECK(size <= kMaxBatch);
  size_ = size;
  if (packs() * pack_words() <= storage().size()) return;
  // Growing by hand leaves no copy of the points in freed memory.
  WordBuffer larger(std::bit_ceil(packs()) * pack_words());
  std::ranges::copy(storage(), larger.begin());
  WipeIfSecret();
  large_.swap(larger);
}

void PointArray::ClearSpareLanes() {
  for (size_t i = size_; (i & (lanes_ - 1)) != 0; ++i) Set(i, {});
}

void PointArray::Resize(size_t size) {
  const size_t old_words = packs() * pack_words();
  Reserve(size);
  const size_t new_words = packs() * pack_words();
  if (new_words > old_words) std::fill(data() + old_words, data() + new_words, 0);
  ClearSpareLanes();
}

Words PointArray::Coordinate(size_t offset) const {
  const uint64_t* in = data() + offset;
  Words value;
  for (size_t w = 0; w < coordinate_words_; ++w) value.word[w] = in[w * lanes_];
  return value;
}

void PointArray::Unpack(uint64_t* out) const {
  const size_t lanes = lanes_;
  const size_t words = coordinate_words_;
  for (size_t i = 0; i < size_; ++i, out += 2 * words) {
    const uint64_t* in = data() + OffsetOf(i);
    for (size_t w = 0; w < 2 * words; w += 2, in += 2 * lanes) {
      out[w] = in[0];
      out[w + 1] = in[lanes];
    }
  }
}

void PointArray::Set(size_t i, const AffinePoint& point) {
  const size_t lanes = lanes_;
  const size_t words = coordinate_words_;
  uint64_t* at = data() + OffsetOf(i);
  for (size_t w = 0; w < words; ++w) {
    at[w * lanes] = point.x.word[w];
    at[(words + w) * lanes] = point.y.word[w];
  }
}

void PointArray::CopyPoint(size_t to, const PointArray& source, size_t from) {
  const size_t lanes = lanes_;
  const size_t end = pack_words();
  uint64_t* out = data() + OffsetOf(to);
  const uint64_t* in = source.data() + OffsetOf(from);
  for (size_t at = 0; at < end; at += lanes) out[at] = in[at];
}

void PointArray::Negate(size_t i) {
  const size_t lanes = lanes_;
  const size_t half = pack_words() / 2;
  uint64_t* x = data() + OffsetOf(i);
  for (size_t at = 0; at < half; at += lanes) x[half + at] ^= x[at];
}

void PointArray::AssignMapped(const uint64_t* uniform, size_t uniform_words, size_t pieces,
                              size_t count) {
  const size_t packs_each = curve_->PacksFor(count);
  Reserve(pieces * packs_each * lanes_);
  if (count == 0) return;
  curve_->kernels().map(curve_->constants(), uniform, uniform_words, pieces, packs_each, data());
  if (pieces == 2) FoldPacks(packs_each);
  size_ = count;
  ClearSpareLanes();
}

void PointArray::Add(const PointArray& terms) {
  CURVESUM_CHECK(terms.curve_ == curve_);
  const size_t shared = std::min(packs(), terms.packs());
  if (terms.size_ > size_) {
    Reserve(terms.size_);
    const uint64_t* first = terms.data();
    std::copy(first + shared * pack_words(), first + packs() * pack_words(),
              data() + shared * pack_words());
  }
  if (shared == 0) return;
  curve_->kernels().add(curve_->constants(), data(), terms.data(), shared,
                        timing_ == Timing::kConstant);
}

void PointArray::MultiplyByCofactor() {
  for (int done = 1; done < curve_->spec().cofactor; done *= 2) Add(*this);
}

void PointArray::Canonicalize() { curve_->kernels().canonicalize(data(), packs()); }

void PointArray::Compress() {
  if (size_ > 0) curve_->kernels().compress(curve_->constants(), data(), packs());
}

void PointArray::FoldPacks(size_t count) {
  const size_t kept = packs() - count;
  curve_->kernels().add(curve_->constants(), data(), data() + kept * pack_words(), count,
                        timing_ == Timing::kConstant);
  size_ = kept * lanes_;
}

AffinePoint PointArray::TakeSum() {
  while (packs() > 1) FoldPacks(packs() / 2);
  AffinePoint sum;
  if (size_ > 1) {
    PointArray lanes(curve_->WithWidth(Width::kSingle), timing_);
    lanes.Resize(size_);
    for (size_t i = 0; i < size_; ++i) lanes.Set(i, Get(i));
    sum = lanes.TakeSum();
  } else if (size_ == 1) {
    Canonicalize();
    sum = Get(0);
  }
  size_ = 0;
  return sum;
}

AffinePoint AddPoints(const PreparedCurve& curve, const AffinePoint& p, const AffinePoint& q) {
  PointArray pair(curve, Timing::kConstant);
  pair.Resize(2);
  pair.Set(0, p);
  pair.Set(1, q);
  return pair.TakeSum();
}

}  // namespace curvesum::internal
