// Sixteen bytes of text at a time, in the vectors that every CPU of the architecture has.

#ifndef CURVESUM_BASE_TEXT_VECTOR_H_
#define CURVESUM_BASE_TEXT_VECTOR_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace curvesum {

using TextVector = uint8_t __attribute__((vector_size(16)));

inline TextVector LoadText(const char* text) {
  TextVector bytes;
  std::memcpy(&bytes, text, sizeof bytes);
  return bytes;
}

// The first bytes of a text of any size, and then zeros. A copy in memory would be slow to load.
inline TextVector LoadText(std::string_view text) {
  const size_t size = text.size();
  if (size >= sizeof(TextVector)) return LoadText(text.data());
  const auto part = [text]<typename Word>(Word word, size_t at) -> uint64_t {
    std::memcpy(&word, &text[at], sizeof word);
    return word;
  };
  uint64_t low = 0;
  uint64_t high = 0;
  if (size > 8) {
    low = part(uint64_t{}, 0);
    high = part(uint64_t{}, size - 8) >> 8 * (16 - size);
  } else if (size >= 4) {
    low = part(uint32_t{}, 0) | part(uint32_t{}, size - 4) << 8 * (size - 4);
  } else if (size > 0) {
    for (const size_t at : {size_t{0}, size / 2, size - 1}) low |= part(uint8_t{}, at) << 8 * at;
  }
  using Words = uint64_t __attribute__((vector_size(16)));
  return std::bit_cast<TextVector>(Words{low, high});
}

// Bit i is the top bit of byte i, and so the outcome of a comparison for that byte.
inline uint32_t TopBits(auto bytes) {
#ifdef __SSE2__
  return _mm_movemask_epi8(std::bit_cast<__m128i>(bytes));
#else
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2> >(bytes);
  const auto gather = [](uint64_t word) {
    return static_cast<uint32_t>((word & 0x8080808080808080) * 0x0002040810204081 >> 56);
  };
  return gather(low) | gather(high) << 8;
#endif
}

// As ==, which on a few bytes spends most of its time on a call.
__attribute__((always_inline)) inline bool SameText(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  const auto same_ends = [&](size_t size) {
    return std::memcmp(a.data(), b.data(), size) == 0 &&
           std::memcmp(&a[a.size() - size], &b[a.size() - size], size) == 0;
  };
  if (a.size() >= 8) return a.size() <= 16 ? same_ends(8) : a == b;
  if (a.size() >= 4) return same_ends(4);
  return a.size() >= 2 ? same_ends(2) : a.empty() || a[0] == b[0];
}

// Lets vectors read a text as if zeros followed it. It copies only the last bytes.
class PaddedText {
 public:
  static constexpr size_t kReadable = 2 * sizeof(TextVector);

  explicit PaddedText(std::string_view text)
      : tail_start_(text.data() + text.size() - std::min(text.size(), kReadable)) {
    const std::string_view tail(tail_start_, std::min(text.size(), kReadable));
    for (const size_t at : {size_t{0}, sizeof(TextVector)}) {
      const TextVector bytes = LoadText(tail.substr(std::min(at, tail.size())));
      std::memcpy(&tail_[at], &bytes, sizeof bytes);
    }
  }

  // `place` is in the text, or is its end. The result has the kReadable bytes from there on.
  const char* From(const char* place) const {
    return place < tail_start_ ? place : &tail_[place - tail_start_];
  }

 private:
  const char* tail_start_;
  std::array<char, 2 * kReadable> tail_ = {};
};

}  // namespace curvesum

#endif  // CURVESUM_BASE_TEXT_VECTOR_H_
