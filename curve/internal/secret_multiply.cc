#include "curvesum/curve/internal/secret_multiply.h"

#include <algorithm>

#include "curvesum/curve/internal/lambda_curve.h"
#include "curvesum/curve/internal/split_scalar.h"
#include "curvesum/field/internal/wipe_stack.h"

namespace curvesum::internal {

AffinePoint MultiplyByLadder(const PreparedCurve& curve, const AffinePoint& point, const Words& k,
                             int bits) {
  PointWords words(curve.spec(), point);
  MultiplyKernelsOf(curve).ladder(curve.constants(), k.word, bits, words.data());
  return words.point();
}

AffinePoint MultiplySecretly(const PreparedCurve& curve, const AffinePoint& point,
                             const ScalarWords& k) {
  if (!curve.spec().quadratic())
    return MultiplyByLadder(curve, point, k, ScalarRing::For(curve.spec()).bits());
  PointWords words(curve.spec(), point);
  MultiplyKernelsOf(curve).split_multiply(curve.constants(), Split(k, Width::kSingle).data(), 1,
                                          words.data(), /*work=*/nullptr);
  return words.point();
}

BatchMultiplier::BatchMultiplier(const PreparedCurve& curve, size_t points)
    : curve_(&curve), capacity_(curve.PacksFor(std::min(points, kBatchSize)) * curve.lanes()) {
  const size_t words = capacity_ * curve.spec().words();
  std::fill_n(scalars_.Reserve(words), words, 0);
}

Words BatchMultiplier::Prepare(const ScalarWords& k) const {
  if (!curve_->spec().quadratic()) return k;
  Words halves;
  std::ranges::copy(Split(k, curve_->width()), halves.word);
  return halves;
}

void BatchMultiplier::Store(size_t i, const Words& prepared) {
  const size_t words = curve_->spec().words();
  uint64_t* const out = scalars_.data() + PackedOffset(i, words, curve_->lanes());
  for (size_t w = 0; w < words; ++w) out[w * curve_->lanes()] = prepared.word[w];
}

void BatchMultiplier::SetScalar(size_t i, const ScalarWords& k) { Store(i, Prepare(k)); }

void BatchMultiplier::SetAllScalars(const ScalarWords& k) {
  const Words prepared = Prepare(k);
  for (size_t i = 0; i < capacity_; ++i) Store(i, prepared);
}

void BatchMultiplier::Multiply(PointArray& points) {
  const MultiplyKernels& kernels = MultiplyKernelsOf(*curve_);
  const size_t packs = curve_->PacksFor(points.size());
  if (curve_->spec().quadratic()) {
    return kernels.split_multiply(curve_->constants(), scalars_.data(), packs, points.data(),
                                  work_.Reserve(packs * SplitWorkWords(curve_->lanes())));
  }
  const size_t stride = curve_->spec().words() * curve_->lanes();
  for (size_t at = 0; at < packs * stride; at += stride) {
    kernels.ladder(curve_->constants(), scalars_.data() + at,
                   ScalarRing::For(curve_->spec()).bits(), points.data() + 2 * at);
  }
}

size_t BatchMultiplier::StackBytes() const {
  if (curve_->width() == Width::kSingle) return MultiplyStackBytes(curve_->spec());
  constexpr size_t kPacksOfTheLadder = 16;
  return PointArrayStackBytes(*curve_) +
         StackBytesOfPacks(kPacksOfTheLadder, curve_->spec().words(), curve_->lanes());
}

Comb::Comb(const PreparedCurve& curve, const AffinePoint& point)
    : curve_(&curve), rows_((ScalarRing::For(curve.spec()).bits() + kCombBits - 1) / kCombBits) {
  const LambdaCurve group(curve);
  const int words = curve.spec().words();
  table_.reserve(rows_ * kCombEntries * 2 * words);
  std::vector<LambdaPoint> row(kCombEntries);
  row[0] = group.Lift(point);
  for (int i = 0; i < rows_; ++i) {
    LambdaPoint twice = row[0];
    group.Double(twice, 1);
    for (size_t j = 1; j < kCombEntries; ++j) group.Add(row[j] = row[j - 1], twice);
    for (const LambdaAffine& entry : group.Normalize(row)) {
      table_.insert(table_.end(), entry.x.word, entry.x.word + words);
      table_.insert(table_.end(), entry.lambda.word, entry.lambda.word + words);
    }
    group.Add(row.front(), row.back());
  }
}

// Let e_i be the digits of (k - 1)/2 + 2^(w rows - 1) in base 2^w. Then those of an odd k are
// 2 e_i - (2^w - 1): the top bit of e_i is the sign, and the other bits, or their complement for a
// negative digit, are the index.
AffinePoint Comb::Multiply(const ScalarWords& k) const {
  // Volatile, so that the compiler sees no mask, which it could turn into a branch.
  const volatile uint64_t even = (k.word[0] & 1) - 1;
  Words odd = ScalarRing::For(curve_->spec()).Complement(k);
  for (int i = 0; i < kMaxWords; ++i) odd.word[i] = k.word[i] ^ (even & (k.word[i] ^ odd.word[i]));

  uint8_t digits[64 * kMaxWords / kCombBits + 1];
  for (int i = 0; i < rows_; ++i) {
    const uint64_t e = BitsAt(odd, kCombBits * i + 1, kCombBits);
    const volatile uint64_t negative = i == rows_ - 1 ? 0 : e / kCombEntries - 1;
    digits[i] = static_cast<uint8_t>((e ^ negative) % kCombEntries * 2 + ((negative ^ even) & 1));
  }
  AffinePoint result;
  MultiplyKernelsOf(*curve_).comb(curve_->constants(), table_.data(), digits, rows_, result.x,
                                  result.y);
  return result;
}

}  // namespace curvesum::internal
