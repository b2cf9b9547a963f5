// The fields GF(2^m), each a row of parameters.

#ifndef CURVESUM_FIELD_INTERNAL_FIELDS_H_
#define CURVESUM_FIELD_INTERNAL_FIELDS_H_

#include <bit>
#include <cstddef>
#include <cstdint>

namespace curvesum::internal {

static_assert(std::endian::native == std::endian::little);

// Polynomials over GF(2), modulo z^m plus the sum of z^tail[i].
struct FieldSpec {
  int m;
  int terms;
  int tail[4];
};

inline constexpr FieldSpec kFields[] = {
    {127, 2, {63, 0}},  {163, 4, {7, 6, 3, 0}},  {193, 2, {15, 0}}, {233, 2, {74, 0}},
    {239, 2, {158, 0}}, {283, 4, {12, 7, 5, 0}}, {409, 2, {87, 0}}, {571, 4, {10, 5, 2, 0}},
};
inline constexpr int kFieldCount = sizeof(kFields) / sizeof(kFields[0]);

// The row of GF(2^m) in kFields, or -1.
constexpr int FieldIndex(int m) {
  for (int i = 0; i < kFieldCount; ++i) {
    if (kFields[i].m == m) return i;
  }
  return -1;
}

constexpr int WordsOf(int m) { return (m + 63) / 64; }
constexpr int BytesOf(int m) { return (m + 7) / 8; }

inline constexpr int kMaxWords = WordsOf(kFields[kFieldCount - 1].m);

// An element of any field, lowest word first, with zeros above its own words.
struct Words {
  uint64_t word[kMaxWords] = {};

  friend bool operator==(const Words&, const Words&) = default;
  friend Words operator^(Words a, const Words& b) {
    for (int i = 0; i < kMaxWords; ++i) a.word[i] ^= b.word[i];
    return a;
  }
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_FIELDS_H_
