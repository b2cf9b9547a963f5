#ifndef CURVESUM_RECORD_TEXT_CURSOR_H_
#define CURVESUM_RECORD_TEXT_CURSOR_H_

#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>

#include "curvesum/base/text_vector.h"

namespace curvesum::record {

// Copies `text` to `out`, and returns the end of the copy.
inline char* Append(std::string_view text, char* out) { return out + text.copy(out, text.size()); }

inline std::string_view WithoutTrailing(char byte, std::string_view text) {
  while (text.ends_with(byte)) text.remove_suffix(1);
  return text;
}

inline std::string_view WithoutSpacesAround(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  return WithoutTrailing(' ', text);
}

// Reads a value's text from the front. A method that finds nothing takes nothing.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  bool Take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool Take(std::string_view wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(wanted.size());
    return true;
  }

  // Takes a '+' or '-', if there is one, and returns whether it was '-'.
  bool TakeSign() { return !Take('+') && Take('-'); }

  std::string_view TakeDigits() {
    size_t count = 0;
    size_t more = sizeof(TextVector);
    for (; more == sizeof(TextVector) && rest_.size() - count >= more; count += more)
      more = std::countr_one(TopBits(LoadText(&rest_[count]) - '0' <= 9));
    while (count < rest_.size() && IsDigit(rest_[count])) ++count;
    const std::string_view digits = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return digits;
  }

  // Takes exactly `count` digits, if their value is at most `max`.
  std::optional<int> TakeNumber(size_t count, int max) {
    if (rest_.size() < count) return std::nullopt;
    int value = 0;
    for (size_t i = 0; i < count; ++i) {
      if (!IsDigit(rest_[i])) return std::nullopt;
      value = 10 * value + (rest_[i] - '0');
    }
    if (value > max) return std::nullopt;
    rest_.remove_prefix(count);
    return value;
  }

  // Takes all the digits, if there are from `least` to `most`, which is at most 18.
  std::optional<int64_t> TakeInteger(size_t least, size_t most) {
    int64_t value = 0;
    size_t count = 0;
    for (; count < rest_.size() && IsDigit(rest_[count]); ++count) {
      if (count == most) return std::nullopt;
      value = 10 * value + (rest_[count] - '0');
    }
    if (count < least) return std::nullopt;
    rest_.remove_prefix(count);
    return value;
  }

 private:
  static bool IsDigit(char c) { return c >= '0' && c <= '9'; }

  std::string_view rest_;
};

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_TEXT_CURSOR_H_
