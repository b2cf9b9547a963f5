// The usual cells of a table, handled with no branch on their bytes. Lengths, NULLs and truth
// values change at random from row to row, and one mispredicted branch costs as much as several
// cells.

#ifndef CURVESUM_RECORD_SHORT_VALUES_H_
#define CURVESUM_RECORD_SHORT_VALUES_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "curvesum/base/text_vector.h"
#include "curvesum/record/value_type.h"

namespace curvesum::record {

// All ones if `condition` holds. The compiler cannot see through it, and so makes no branch of it.
inline uintptr_t MaskIf(bool condition) {
  uintptr_t mask = 0 - static_cast<uintptr_t>(condition);
  asm("" : "+r"(mask));
  return mask;
}

// `text`, or a view of nowhere if `drop`.
inline std::string_view Unless(bool drop, std::string_view text) {
  const uintptr_t keep = MaskIf(!drop);
  return {reinterpret_cast<const char*>(reinterpret_cast<uintptr_t>(text.data()) & keep),
          text.size() & keep};
}

// So many bytes must be readable from the start of a short value, whatever its size.
inline constexpr size_t kShortBytes = 32;

// What stands in for the bytes of a NULL.
inline constexpr std::array<char, kShortBytes> kNoBytes = {};

// The same cell, but a NULL points to kNoBytes.
inline std::string_view Readable(std::string_view cell) {
  const auto address = reinterpret_cast<uintptr_t>(cell.data());
  const uintptr_t if_null = MaskIf(address == 0);
  return {reinterpret_cast<const char*>(address |
                                        (reinterpret_cast<uintptr_t>(kNoBytes.data()) & if_null)),
          cell.size()};
}

namespace short_values {

// The bytes that lie between those of two patterns, as a mask.
inline uint32_t Between(const char* text, const char (&least)[17], const char (&most)[17]) {
  return TopBits(LoadText(text) - LoadText(least) <= LoadText(most) - LoadText(least));
}

// Each of these returns the size of the spelling with which `text` starts, or 0.

// A number as JSON writes it, with no exponent.
inline size_t Number(const char* text, size_t size) {
  uint64_t digits = 0;
  uint64_t zeros = 0;
  uint64_t points = 0;
  const auto classify = [&](size_t start) {
    const TextVector bytes = LoadText(text + start);
    digits |= TopBits(bytes - '0' <= 9) << start;
    zeros |= TopBits(bytes == '0') << start;
    points |= TopBits(bytes == '.') << start;
  };
  classify(0);
  if (size > sizeof(TextVector)) {
    if (size > kShortBytes) return 0;
    classify(sizeof(TextVector));
  }
  const uint64_t all = (uint64_t{1} << size) - 1;
  digits &= all;
  zeros &= all;
  points &= all;
  const uint64_t sign = text[0] == '-' ? 1 : 0;
  const uint64_t first = sign + 1;
  const uint64_t faults = (all & ~(digits | points | sign)) | (first & ~digits) |
                          (points & (points - 1)) | (points << 1 & ~digits) |
                          ((zeros & first) << 1 & digits);
  // It ends with the whole part, or else with the last digit that is not 0.
  const uint64_t kept = (all & (points - 1)) | (digits & ~zeros);
  const uint64_t minus_zero = sign & static_cast<uint64_t>(digits == zeros);
  return (std::bit_width(kept << 1 | 1) - 1) & MaskIf((faults | minus_zero) == 0);
}

// Not 0 unless the text starts with YYYY-MM-DD, on a day that every year has.
inline uint32_t FaultsOfDate(const char* text) {
  static constexpr std::array<uint8_t, 32> kDays = {0,  31, 28, 31, 30, 31, 30,
                                                    31, 31, 30, 31, 30, 31};
  const auto two_digits = [&](int at) { return (text[at] & 15U) * 10 + (text[at + 1] & 15U); };
  return (~Between(text, "0000-00-00      ", "9999-19-39      ") & 0x3ff) |
         static_cast<uint32_t>(two_digits(8) - 1 >= kDays[two_digits(5) % kDays.size()]);
}

inline size_t Date(const char* text, size_t size) {
  return size & MaskIf(((size ^ 10) | FaultsOfDate(text)) == 0);
}

// With whole seconds and no zone.
inline size_t Timestamp(const char* text, size_t size) {
  const uint32_t faults = (Between(text + 3, "0-00-00 00:00:00", "9-19-39 29:59:59") ^ 0xffff) |
                          static_cast<uint32_t>(10 * (text[11] & 15) + (text[12] & 15) > 23) |
                          FaultsOfDate(text);
  return size & MaskIf(((size ^ 19) | faults) == 0);
}

// Up to seven bytes with their number, as one word.
constexpr uint64_t Word(std::string_view text) {
  uint64_t word = uint64_t{text.size()} << 56;
  for (size_t i = 0; i < text.size(); ++i) word |= uint64_t{static_cast<uint8_t>(text[i])} << 8 * i;
  return word;
}

inline std::string_view Bool(const char* text, size_t size) {
  static constexpr std::array<char, 5 + kShortBytes> kSpellings = {"falsetrue"};
  if (size > 7) return {kNoBytes.data(), kNoBytes.data()};
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  word = (word & ((uint64_t{1} << 8 * size) - 1)) | uint64_t{size} << 56;
  const auto is = [word](uint64_t other) { return static_cast<size_t>(word == other); };
  const size_t yes = is(Word("true")) | is(Word("t")) | is(Word("1")) | is(Word("True"));
  const size_t no = is(Word("false")) | is(Word("f")) | is(Word("0")) | is(Word("False"));
  return {kSpellings.data() + 5 * yes, 4 * yes + 5 * no};
}

}  // namespace short_values

// The spelling of `text`, a short value, if it is written in one of the usual ways. Otherwise the
// result is empty, and Respell has to decide. The result is a short value too.
__attribute__((always_inline)) inline std::string_view UsualSpelling(ValueType type,
                                                                     std::string_view text) {
  switch (type) {
    case ValueType::kNumber:
      return {text.data(), short_values::Number(text.data(), text.size())};
    case ValueType::kDate:
      return {text.data(), short_values::Date(text.data(), text.size())};
    case ValueType::kTimestamp:
      return {text.data(), short_values::Timestamp(text.data(), text.size())};
    case ValueType::kBool:
      return short_values::Bool(text.data(), text.size());
    default:
      return text.substr(0, 0);
  }
}

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_SHORT_VALUES_H_
