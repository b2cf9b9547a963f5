#include "curvesum/curve/internal/point_array.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "curvesum/field/internal/wipe_stack.h"

namespace curvesum::internal {

PointArray::~PointArray() { WipeIfSecret(); }

void PointArray::WipeIfSecret() {
  if (timing_ == Timing::kConstant) Wipe(data(), storage().size_bytes());
}

void PointArray::GrowStorage(size_t size) {
  CURVESUM_CHECK(size <= kMaxBatch);
  const size_t packs = curve_->PacksFor(size);
  if (packs * pack_words() <= storage().size()) return;
  // Growing by hand leaves no copy of the points in freed memory.
  WordBuffer larger(std::bit_ceil(packs) * pack_words());
  std::ranges::copy(storage(), larger.begin());
  WipeIfSecret();
  large_.swap(larger);
}

void PointArray::SetSize(size_t size) {
  GrowStorage(size);
  size_ = size;
}

void PointArray::Reserve(size_t size) {
  GrowStorage(size);
  ScratchFor(curve_->PacksFor(size));
}

void PointArray::ClearSpareLanes() {
  for (size_t i = size_; (i & (lanes_ - 1)) != 0; ++i) Set(i, {});
}

void PointArray::Resize(size_t size) {
  const size_t old_words = packs() * pack_words();
  SetSize(size);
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
  const size_t whole = size_ / lanes_;
  curve_->kernels().unpack(data(), whole, out);
  for (size_t i = whole * lanes_; i < size_; ++i) {
    for (size_t w = 0; w < 2 * coordinate_words_; ++w)
      out[2 * coordinate_words_ * i + w] = data()[OffsetOf(i) + w * lanes_];
  }
}

void PointArray::Gather(const uint64_t* pool, std::span<const uint32_t> indices) {
  SetSize(indices.size());
  const size_t whole = size_ / lanes_;
  curve_->kernels().gather(pool, indices.data(), whole, data());
  if (whole == packs()) return;
  uint32_t last[kMaxLanes] = {};
  std::ranges::copy(indices.subspan(whole * lanes_), last);
  curve_->kernels().gather(pool, last, 1, data() + whole * pack_words());
  ClearSpareLanes();
}

void PointArray::Pack(const uint64_t* pool, size_t count) {
  static constexpr auto kInOrder = [] {
    std::array<uint32_t, kMaxBatch> indices = {};
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }();
  Gather(pool, std::span(kInOrder).first(count));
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
  SetSize(pieces * packs_each * lanes_);
  if (count == 0) return;
  curve_->kernels().map(curve_->constants(), uniform, uniform_words, pieces, packs_each, data(),
                        ScratchFor(packs()));
  if (pieces == 2) FoldPacks(packs_each);
  size_ = count;
  ClearSpareLanes();
}

void PointArray::AssignMappedForSum(const uint64_t* uniform, size_t uniform_words, size_t count) {
  // Fewer do not pay for another inversion.
  constexpr size_t kLeastForPairs = kMaxBatch / 2;
  const auto in_pairs = curve_->kernels().map_in_pairs;
  if (in_pairs == nullptr || timing_ == Timing::kConstant || count < kLeastForPairs ||
      count % (2 * lanes_) != 0) {
    return AssignMapped(uniform, uniform_words, /*pieces=*/1, count);
  }
  SetSize(count);
  size_ = lanes_ * in_pairs(curve_->constants(), uniform, uniform_words, packs(), data(),
                            ScratchFor(packs()));
}

void PointArray::Add(const PointArray& terms) {
  CURVESUM_CHECK(terms.curve_ == curve_);
  const size_t shared = std::min(packs(), terms.packs());
  uint64_t* scratch = ScratchFor(shared);
  if (terms.size_ > size_) {
    SetSize(terms.size_);
    const uint64_t* first = terms.data();
    std::copy(first + shared * pack_words(), first + packs() * pack_words(),
              data() + shared * pack_words());
  }
  if (shared == 0) return;
  curve_->kernels().add(curve_->constants(), data(), terms.data(), shared,
                        timing_ == Timing::kConstant, scratch);
}

void PointArray::MultiplyByCofactor() {
  for (int done = 1; done < curve_->spec().cofactor; done *= 2) Add(*this);
}

void PointArray::Canonicalize() { curve_->kernels().canonicalize(data(), packs()); }

void PointArray::Compress() {
  if (size_ == 0) return;
  curve_->kernels().compress(curve_->constants(), data(), packs(), ScratchFor(packs()));
}

std::optional<std::pair<size_t, Verdict>> PointArray::Decompress() {
  if (size_ == 0) return std::nullopt;
  uint64_t verdicts[kMaxBatch];
  curve_->kernels().decompress(curve_->constants(), data(), packs(), verdicts, ScratchFor(packs()));
  for (size_t i = 0; i < size_; ++i) {
    if (verdicts[i] != 0) return std::pair(i, static_cast<Verdict>(verdicts[i]));
  }
  return std::nullopt;
}

void PointArray::FoldPacks(size_t count) {
  const size_t kept = packs() - count;
  curve_->kernels().add(curve_->constants(), data(), data() + kept * pack_words(), count,
                        timing_ == Timing::kConstant, ScratchFor(count));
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

size_t PointArrayStackBytes(const PreparedCurve& curve) {
  constexpr size_t kOtherFrames = size_t{6} << 10;
  const size_t packs = kKernelFramePacks + curve.constants().inversion->size;
  return kOtherFrames + StackBytesOfPacks(packs, curve.spec().words(), curve.lanes());
}

AffinePoint AddPoints(const PreparedCurve& curve, const AffinePoint& p, const AffinePoint& q) {
  PointArray pair(curve, Timing::kConstant);
  pair.Resize(2);
  pair.Set(0, p);
  pair.Set(1, q);
  return pair.TakeSum();
}

}  // namespace curvesum::internal
