// Finds a byte in 64 at a time, which on short lines beats a call to memchr for each.

#ifndef CURVESUM_INPUT_TEXT_BYTE_MASK_H_
#define CURVESUM_INPUT_TEXT_BYTE_MASK_H_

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

namespace curvesum::input {

inline constexpr size_t kMaskBytes = 64;

// Bit i of the result says whether bytes[i] == wanted. Reads kMaskBytes bytes, at any alignment.
inline uint64_t PortableByteMask(const char* bytes, char wanted) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kLow7 = 0x7f7f7f7f7f7f7f7f;
  constexpr uint64_t kGather = 0x0002040810204081;  // As a factor, moves bit 8i + 7 to bit 56 + i.
  const uint64_t pattern = uint64_t{0x0101010101010101} * static_cast<uint8_t>(wanted);
  uint64_t mask = 0;
  for (size_t i = 0; i < kMaskBytes; i += 8) {
    uint64_t word = 0;
    std::memcpy(&word, bytes + i, sizeof word);
    word ^= pattern;
    const uint64_t top_bits_of_zero_bytes = ~(((word & kLow7) + kLow7) | word | kLow7);
    mask |= (top_bits_of_zero_bytes * kGather >> 56) << i;
  }
  return mask;
}

// The same, with the vector instructions that every CPU of the architecture has.
inline uint64_t ByteMask(const char* bytes, char wanted) {
#ifdef __SSE2__
  const __m128i pattern = _mm_set1_epi8(wanted);
  uint64_t mask = 0;
  for (size_t i = 0; i < kMaskBytes; i += 16) {
    const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + i));
    mask |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(part, pattern))) << i;
  }
  return mask;
#else
  return PortableByteMask(bytes, wanted);
#endif
}

// The kMaskBytes bytes of a text at an offset, or as many as it has.
class Window {
 public:
  Window(std::string_view text, size_t offset) : bytes_(text.data() + offset) {
    if (text.size() - offset >= kMaskBytes) return;
    padded_.fill(0);
    present_ = (uint64_t{1} << text.copy(padded_.data(), kMaskBytes, offset)) - 1;
    bytes_ = padded_.data();
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  uint64_t Find(char wanted) const { return ByteMask(bytes_, wanted) & present_; }

  // The bits of the places past the end of the text.
  uint64_t absent() const { return ~present_; }

 private:
  const char* bytes_;
  uint64_t present_ = ~uint64_t{0};
  std::array<char, kMaskBytes> padded_;  // Written only for a short window.
};

inline uint64_t CountOf(char wanted, std::string_view text) {
  // A sum that fits in a byte lets the compiler use vectors.
  constexpr size_t kRun = 240;
  uint64_t count = 0;
  for (; text.size() >= kRun; text.remove_prefix(kRun)) {
    uint8_t in_run = 0;
    for (size_t i = 0; i < kRun; ++i) in_run += text[i] == wanted ? 1 : 0;
    count += in_run;
  }
  return count + std::ranges::count(text, wanted);
}

// Bit i of the result is the parity of bits 0 to i.
inline uint64_t RunningParity(uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

// Moves each bit of `mask` on to the next byte. `carry` comes from the previous window, and goes to
// the next.
inline uint64_t ShiftIn(uint64_t mask, uint64_t& carry) {
  const uint64_t shifted = mask << 1 | carry;
  carry = mask >> 63;
  return shifted;
}

// The bytes that follow a backslash which is not itself escaped. `carry` is as for ShiftIn.
inline uint64_t Escaped(uint64_t backslashes, uint64_t& carry) {
  uint64_t escapers = 0;
  for (backslashes &= ~carry; backslashes != 0;) {
    const uint64_t first = backslashes & (0 - backslashes);
    escapers |= first;
    backslashes &= ~(first | first << 1);
  }
  return ShiftIn(escapers, carry);
}

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TEXT_BYTE_MASK_H_
