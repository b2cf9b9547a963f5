#ifndef CURVESUM_CURVE_INTERNAL_WRAPPING_INTEGER_H_
#define CURVESUM_CURVE_INTERNAL_WRAPPING_INTEGER_H_

#include <cstdint>

#include "curvesum/field/internal/fields.h"

namespace curvesum::internal {

// A signed integer in two's complement that wraps at 2^320, which leaves room for half a scalar.
class WrappingInteger {
 public:
  WrappingInteger(int64_t value = 0) {  // NOLINT(google-explicit-constructor)
    for (uint64_t& word : word_) word = static_cast<uint64_t>(value >> 63);
    word_[0] = static_cast<uint64_t>(value);
  }
  explicit WrappingInteger(const Words& value) {
    for (int i = 0; i < kSize; ++i) word_[i] = value.word[i];
  }

  bool negative() const { return word_[kSize - 1] >> 63 != 0; }
  uint64_t low_word() const { return word_[0]; }
  Words Magnitude() const {
    const WrappingInteger positive = negative() ? *this * -1 : *this;
    Words value;
    for (int i = 0; i < kSize; ++i) value.word[i] = positive.word_[i];
    return value;
  }

  friend bool operator==(const WrappingInteger&, const WrappingInteger&) = default;

  friend WrappingInteger operator+(WrappingInteger a, const WrappingInteger& b) {
    unsigned __int128 column = 0;
#pragma GCC unroll 5
    for (int i = 0; i < kSize; ++i) {
      column = (column >> 64) + a.word_[i] + b.word_[i];
      a.word_[i] = static_cast<uint64_t>(column);
    }
    return a;
  }

  // Requires |b| < 2^62.
  friend WrappingInteger operator*(WrappingInteger a, int64_t b) {
    __int128 column = 0;
#pragma GCC unroll 5
    for (int i = 0; i < kSize; ++i) {
      column = (column >> 64) + __int128{a.word_[i]} * b;
      a.word_[i] = static_cast<uint64_t>(column);
    }
    return a;
  }

  friend WrappingInteger operator*(const WrappingInteger& a, const WrappingInteger& b) {
    WrappingInteger r;
    for (int i = 0; i < kSize; ++i) {
      unsigned __int128 column = 0;
      for (int j = 0; i + j < kSize; ++j) {
        column = (column >> 64) + r.word_[i + j] +
                 static_cast<unsigned __int128>(a.word_[i]) * b.word_[j];
        r.word_[i + j] = static_cast<uint64_t>(column);
      }
    }
    return r;
  }

  // Rounds down. Requires 0 < bits < 64.
  friend WrappingInteger operator>>(WrappingInteger a, int bits) {
#pragma GCC unroll 4
    for (int i = 0; i < kSize - 1; ++i)
      a.word_[i] = a.word_[i] >> bits | a.word_[i + 1] << (64 - bits);
    a.word_[kSize - 1] = static_cast<uint64_t>(static_cast<int64_t>(a.word_[kSize - 1]) >> bits);
    return a;
  }

 private:
  static constexpr int kSize = 5;
  static_assert(64 * kSize > kFields[kFieldCount - 1].m / 2 + 8);

  uint64_t word_[kSize];
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_WRAPPING_INTEGER_H_
