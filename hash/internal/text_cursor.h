#ifndef CURVESUM_HASH_INTERNAL_TEXT_CURSOR_H_
#define CURVESUM_HASH_INTERNAL_TEXT_CURSOR_H_

#include <cstddef>
#include <optional>
#include <string_view>

namespace curvesum::internal {

// Copies `text` to `out`, and returns the end of the copy.
inline char* Append(std::string_view text, char* out) { return out + text.copy(out, text.size()); }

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

  // Takes a '+' or '-', if there is one, and returns whether it was '-'.
  bool TakeSign() { return !Take('+') && Take('-'); }

  std::string_view TakeDigits() {
    size_t count = 0;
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

 private:
  static bool IsDigit(char c) { return c >= '0' && c <= '9'; }

  std::string_view rest_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_TEXT_CURSOR_H_
