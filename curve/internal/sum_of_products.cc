#include "curvesum/curve/internal/sum_of_products.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <ranges>

#include "curvesum/curve/internal/lambda_curve.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/secret_multiply.h"

namespace curvesum::internal {
namespace {

// More terms than this would leave the cache, and are summed in parts.
constexpr size_t kMostTerms = 4096;

// Which points of a pool make up each of some sums. They are added in rounds, the longest sums
// first, so that each round is one batch of additions with a shared inversion.
class Schedule {
 public:
  // for_each(add) calls add(sum, point) for each of at most `most_terms` terms. Both are below
  // 2^16.
  template <class ForEach>
  Schedule(size_t sums, size_t most_terms, ForEach for_each) : places_(sums) {
    struct Term {
      uint16_t sum, point, round;
    };
    const auto terms = std::make_unique_for_overwrite<Term[]>(most_terms);
    Term* end = terms.get();
    std::vector<uint16_t> sizes(sums);
    for_each([&](size_t sum, size_t point) {
      *end++ = {static_cast<uint16_t>(sum), static_cast<uint16_t>(point), sizes[sum]++};
    });
    // Round r has the sums of more than r terms.
    std::vector<uint32_t> longer(std::ranges::max(sizes) + 1);
    for (const uint16_t size : sizes) {
      if (size > 0) ++longer[size - 1];
    }
    std::inclusive_scan(longer.rbegin(), longer.rend(), longer.rbegin());
    starts_.resize(longer.size());
    std::exclusive_scan(longer.begin(), longer.end(), starts_.begin(), 0);
    filled_ = longer[0];
    for (size_t sum = 0; sum < sums; ++sum) places_[sum] = longer[sizes[sum]]++;
    terms_.resize(starts_.back());
    for (const Term* term = terms.get(); term != end; ++term)
      terms_[starts_[term->round] + places_[term->sum]] = term->point;
  }

  size_t filled() const { return filled_; }

  // Where Run puts a sum in its result, if it has any terms.
  size_t PlaceOf(size_t sum) const { return places_[sum]; }
  bool IsEmpty(size_t sum) const { return places_[sum] >= filled_; }

  WordBuffer Run(const uint64_t* pool, PointArray& sums, PointArray& terms) const {
    const size_t words = 2 * static_cast<size_t>(sums.curve().spec().words());
    WordBuffer result(filled_ * words);
    for (size_t first = 0; first < filled_; first += kMaxBatch) {
      sums.Resize(0);
      for (size_t r = 0; r + 1 < starts_.size() && starts_[r] + first < starts_[r + 1]; ++r) {
        const size_t count = std::min(starts_[r + 1] - starts_[r] - first, kMaxBatch);
        (r == 0 ? sums : terms).Gather(pool, std::span(terms_).subspan(starts_[r] + first, count));
        if (r > 0) sums.Add(terms);
      }
      sums.Unpack(&result[first * words]);
    }
    return result;
  }

 private:
  std::vector<uint16_t> places_;
  std::vector<uint32_t> starts_;  // of each round in terms_, and the end
  std::vector<uint32_t, CacheLineAllocator<uint32_t>> terms_;
  size_t filled_ = 0;
};

// Pippenger's method. Each scalar is cut into signed digits, and each point goes to the bucket of
// its digit in each window. The buckets are summed by the two halves of their digits, and those
// sums by their bits, which leaves one point for each power of two.
class BucketPlan {
 public:
  BucketPlan(std::span<const ScalarWords> scalars, int bits)
      : width_(WidthFor(scalars.size(), bits)),
        windows_(bits / width_ + 1),
        low_bits_(width_ / 2),
        by_digit_(ByDigit(scalars)),
        by_half_(windows_ * 2 * halves(), 2 * by_digit_.filled(),
                 [&](auto add) {
                   ForEachFilled(by_digit_, windows_, digits(),
                                 [&](size_t window, size_t digit, size_t place) {
                                   if (const size_t low = digit & ((size_t{1} << low_bits_) - 1);
                                       low != 0)
                                     add(2 * window * halves() + low, place);
                                   if (const size_t high = digit >> low_bits_; high != 0)
                                     add((2 * window + 1) * halves() + high, place);
                                 });
                 }),
        by_bit_(windows_ * width_, width_ * by_half_.filled(), [&](auto add) {
          ForEachFilled(by_half_, 2 * windows_, halves(),
                        [&](size_t row, size_t half, size_t place) {
                          for (size_t bit = row / 2 * width_ + row % 2 * low_bits_; half != 0;
                               half /= 2, ++bit) {
                            if (half % 2 == 1) add(bit, place);
                          }
                        });
        }) {}

  // `pool` has each point and then its negative.
  LambdaPoint Run(const uint64_t* pool, PointArray& sums, PointArray& terms) const {
    const size_t words = sums.curve().spec().words();
    WordBuffer points = by_digit_.Run(pool, sums, terms);
    points = by_half_.Run(points.data(), sums, terms);
    points = by_bit_.Run(points.data(), sums, terms);
    // Horner's rule, in all the windows at once and then across them.
    const size_t identity = points.size() / (2 * words);
    points.resize(points.size() + 2 * words, 0);
    std::vector<uint32_t> indices(windows_);
    sums.Resize(0);
    for (int bit = width_ - 1; bit >= 0; --bit) {
      for (size_t w = 0; w < windows_; ++w)
        indices[w] =
            by_bit_.IsEmpty(w * width_ + bit) ? identity : by_bit_.PlaceOf(w * width_ + bit);
      terms.Gather(points.data(), indices);
      sums.Add(sums);
      sums.Add(terms);
    }
    sums.Canonicalize();
    const LambdaCurve group(sums.curve().WithWidth(Width::kSingle));
    LambdaPoint total;
    for (size_t w = windows_; w-- > 0;) {
      group.Double(total, width_);
      group.Add(total, group.Lift(sums.Get(w)));
    }
    return total;
  }

 private:
  // Of the widths that leave the top window a few bits, the one with the fewest additions.
  static int WidthFor(size_t terms, int bits) {
    const auto cost = [&](int width) {
      const size_t longest_sum = terms >> std::max(bits % width - 1, 0);
      return (bits / width + 1) * (terms + (size_t{1} << (width - 1))) + 16 * longest_sum;
    };
    return std::ranges::min(std::views::iota(2, 12), {}, cost);
  }

  template <class Visit>
  static void ForEachFilled(const Schedule& schedule, size_t rows, size_t columns, Visit visit) {
    for (size_t row = 0, sum = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column, ++sum) {
        if (!schedule.IsEmpty(sum)) visit(row, column, schedule.PlaceOf(sum));
      }
    }
  }

  // The sizes that a digit and half of one can have.
  size_t digits() const { return (size_t{1} << (width_ - 1)) + 1; }
  size_t halves() const { return size_t{1} << (width_ - low_bits_); }

  Schedule ByDigit(std::span<const ScalarWords> scalars) const {
    const size_t width = width_;
    const size_t windows = windows_;
    const uint32_t half = uint32_t{1} << (width - 1);
    return {windows * digits(), scalars.size() * windows, [&](auto add) {
              char bytes[sizeof(ScalarWords) + sizeof(uint32_t)] = {};
              for (size_t i = 0; i < scalars.size(); ++i) {
                std::memcpy(bytes, &scalars[i], sizeof(ScalarWords));
                uint32_t negative = 0;
                for (size_t w = 0; w < windows; ++w) {
                  uint32_t value = 0;
                  std::memcpy(&value, &bytes[w * width / 8], sizeof value);
                  value = (value >> w * width % 8 & (2 * half - 1)) + negative;
                  negative = value > half ? 1 : 0;
                  if (const uint32_t size = std::min(value, 2 * half - value); size != 0)
                    add(w * (half + 1) + size, 2 * i + negative);
                }
              }
            }};
  }

  int width_;
  size_t windows_;
  int low_bits_;
  Schedule by_digit_;
  Schedule by_half_;
  Schedule by_bit_;
};

void FillWithNegatives(const uint64_t* points, size_t count, size_t words, WordBuffer& pool) {
  pool.resize(4 * words * count);
  for (uint64_t* out = pool.data(); count-- > 0; points += 2 * words, out += 4 * words) {
    for (size_t w = 0; w < words; ++w) {
      out[w] = out[2 * words + w] = points[w];
      out[words + w] = points[words + w];
      out[3 * words + w] = points[w] ^ points[words + w];
    }
  }
}

}  // namespace

AffinePoint SumOfFewProducts(std::span<const ScalarWords> scalars, PointArray& points) {
  BatchMultiplier multiplier(points.curve(), points.size());
  for (size_t i = 0; i < scalars.size(); ++i) multiplier.SetScalar(i, scalars[i]);
  multiplier.Multiply(points);
  return points.TakeSum();
}

std::vector<AffinePoint> SumsOfProducts(const PreparedCurve& curve,
                                        std::span<const ScalarWords> scalars,
                                        std::span<const uint64_t* const> lists) {
  const PreparedCurve& single = curve.WithWidth(Width::kSingle);
  const PreparedCurve& in_lanes = curve.WithWidth(Width::kLanes);
  std::vector<AffinePoint> results(lists.size());
  // The buckets have a fixed cost of about this many products.
  if (curve.spec().quadratic() && !scalars.empty() && scalars.size() <= 2 * in_lanes.lanes()) {
    PointArray points(single, Timing::kVariable);
    std::ranges::transform(lists, results.begin(), [&](const uint64_t* list) {
      points.Pack(list, scalars.size());
      return SumOfFewProducts(scalars, points);
    });
    return results;
  }
  const LambdaCurve group(single);
  const size_t words = curve.spec().words();
  PointArray sums(in_lanes, Timing::kVariable);
  PointArray terms(sums);
  WordBuffer pool;
  std::vector<LambdaPoint> totals(lists.size());
  for (size_t first = 0; first < scalars.size(); first += kMostTerms) {
    const size_t count = std::min(scalars.size() - first, kMostTerms);
    const BucketPlan plan(scalars.subspan(first, count), ScalarRing::For(curve.spec()).bits());
    for (size_t i = 0; i < lists.size(); ++i) {
      FillWithNegatives(lists[i] + first * 2 * words, count, words, pool);
      group.Add(totals[i], plan.Run(pool.data(), sums, terms));
    }
  }
  std::ranges::transform(totals, results.begin(),
                         [&](const LambdaPoint& total) { return group.Lower(total); });
  return results;
}

}  // namespace curvesum::internal
