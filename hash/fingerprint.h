// For this project's own layers. It is not part of the public interface.

#ifndef CURVESUM_HASH_FINGERPRINT_H_
#define CURVESUM_HASH_FINGERPRINT_H_

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace curvesum {

// The field element w that a gls254 multiset maps to the curve for one of its elements: section 9
// of docs/spec.md. Words 0 and 1 are x0, and words 2 and 3 are x1, so 1 and 3 have 63 bits.
struct Fingerprint {
  static constexpr std::array<uint64_t, 4> kMasks = {UINT64_MAX, INT64_MAX, UINT64_MAX, INT64_MAX};

  std::array<uint64_t, 4> words;

  // Its 32 bytes, as section 1 has them.
  std::string bytes() const { return std::string(BytesOf({this, 1})); }

  static std::string_view BytesOf(std::span<const Fingerprint> all) {
    static_assert(std::endian::native == std::endian::little);
    return {reinterpret_cast<const char*>(all.data()), all.size_bytes()};
  }

  friend auto operator<=>(const Fingerprint&, const Fingerprint&) = default;
};

// A fingerprint, and how many times its element is in a multiset or in the difference of two.
struct CountedFingerprint {
  Fingerprint fingerprint;
  int64_t count;

  friend auto operator<=>(const CountedFingerprint&, const CountedFingerprint&) = default;
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_FINGERPRINT_H_
