// The `float32` and `float64` rows of the table.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include "curvesum/record/short_values.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {
namespace {

template <typename Float>
__attribute__((noinline)) char* SpellAnyFloat(Float value, char* out) {
  if (std::isnan(value)) return Append(kNotANumber, out);
  if (std::isinf(value)) return Append(SpellInfinity(value < 0), out);
  // The fixed form will not do: it gives every digit of a large value, not the shortest.
  std::array<char, 32> text{};
  const char* const end =
      std::to_chars(text.begin(), text.end(), std::abs(value), std::chars_format::scientific).ptr;
  const char* const mark = end[-4] == 'e' ? end - 4 : end - 5;
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  if (text[1] == '.') text[1] = std::exchange(text[0], '0');
  const std::string_view digits(text.data(), mark);
  return SpellDecimal(value < 0, digits, exponent - std::max<int64_t>(std::ssize(digits) - 2, 0),
                      out);
}

// The size of a float is m / 2^bits. Count in units of 10^-scale, with the least scale at which the
// step to the next float exceeds one unit. The decimals that read back as the float then lie in a
// range of between 1 and 10 units, whose ends are not whole. If it holds a multiple of 10, that has
// the shortest digits, and otherwise the nearest whole number has.
//
// While 5^scale fits in a word, all of this is exact in 128 bits. For a double that is from about
// 1e-11 to 4e15. A power of two is left out, since its step down is shorter than its step up.
template <typename Float>
char* SpellShortest(Float value, char* out) {
  using Limits = std::numeric_limits<Float>;
  using Word = std::conditional_t<sizeof(Float) == sizeof(uint64_t), uint64_t, uint32_t>;
  using Wide = unsigned __int128;
  static constexpr auto kPowersOfFive = PowersOf<5, kMaxFractionDigits>();
  constexpr int kMostBits = 89;
  constexpr uint64_t kHiddenBit = uint64_t{1} << (Limits::digits - 1);
  const uint64_t word = std::bit_cast<Word>(std::abs(value));
  const int bits = Limits::max_exponent + Limits::digits - 2 - static_cast<int>(word / kHiddenBit);
  if (bits < 1 || bits > kMostBits || word % kHiddenBit == 0) return SpellAnyFloat(value, out);
  const uint64_t m = kHiddenBit + word % kHiddenBit;
  const int scale = bits * 1233 / 4096 + 1;  // The ratio is log10(2).

  // These have `shift` bits after the point.
  const int shift = (bits - scale + 1) & 63;
  const uint64_t half_step = kPowersOfFive[scale];
  const Wide exact = Wide{2 * m} * half_step;
  const auto whole_units = [shift](Wide units) { return static_cast<uint64_t>(units >> shift); };
  const uint64_t tens = whole_units(exact + half_step) / 10 * 10;
  const uint64_t nearest =
      whole_units(exact + ((uint64_t{1} << (shift - 1)) - 1 + whole_units(exact) % 2));
  const uint64_t take_tens = MaskIf(tens > whole_units(exact - half_step));
  const uint64_t units = (tens & take_tens) | (nearest & ~take_tens);

  *out = '-';
  out += value < 0 ? 1 : 0;
  const uint64_t whole = m >> std::min(bits, 63);
  return SpellLongFraction(units - whole * kPowersOfTen[std::min(scale, kMaxScale)], scale,
                           SpellInteger(whole, out));
}

template <typename Float>
char* RespellFloat(std::string_view text, char* out) {
  // A float reads back so few digits as they are.
  constexpr size_t kFewDigits = std::numeric_limits<Float>::digits10;
  Float value = 0;
  // Where so short a text gives a normal value, its exponent is within the limit of `number`.
  if (text.size() > kFewDigits && text.size() <= kShortBytes &&
      std::from_chars(text.data(), text.data() + text.size(), value).ptr ==
          text.data() + text.size() &&
      std::isnormal(value))
    return SpellFloat(value, out);
  char* const end = RespellNumber(text, out);
  if (end == nullptr || end <= out + kFewDigits) return end;
  value = 0;
  const bool in_range = std::from_chars(out, end, value).ec == std::errc();
  return in_range || out[*out == '-' ? 1 : 0] == '0' ? SpellFloat(value, out) : nullptr;
}

}  // namespace

char* SpellUnusualFloat(double value, char* out) { return SpellShortest(value, out); }

char* SpellFloat(float value, char* out) { return SpellShortest(value, out); }

char* RespellFloat32(std::string_view text, char* out) { return RespellFloat<float>(text, out); }

char* RespellFloat64(std::string_view text, char* out) { return RespellFloat<double>(text, out); }

}  // namespace curvesum::record
