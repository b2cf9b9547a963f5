#ifndef CURVESUM_TESTS_RECORD_RANDOM_JSON_H_
#define CURVESUM_TESTS_RECORD_RANDOM_JSON_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>
#include <string>
#include <string_view>

namespace curvesum::testing {

// Well-formed JSON on one line, with names that share long starts, and tokens of all the sizes
// around those of a vector.
class RandomJson {
 public:
  explicit RandomJson(uint32_t seed) : random_(seed) {}

  size_t Below(size_t limit) { return random_() % limit; }

  std::string Number() {
    std::string text(Pick({"", "", "-"}));
    text += Pick({"0", "1", "9"});
    if (text.back() != '0') text += Pieces({"0", "0", "5", "9"});
    if (Below(2) == 0) text += ".5" + Pieces({"0", "0", "4", "9"});
    if (Below(4) == 0) text += Pick({"e0", "E+2", "e-07", "e21", "e-40", "e1000"});
    return text;
  }

  std::string String() {
    std::string text(Pick({"\"", "\"", "\"", "\"fifteen letters", "\"a name of 20 letters"}));
    text +=
        Below(2) == 0
            ? Pieces({"a", "b", " ", "!", "~", ":", "{", "e1"})
            : Pieces({"a", "]", "\x7f", "é", "表", "😀", "\\\"", "\\\\", "\\/", "\\n", "\\u0000",
                      "\\u001F", "\\u0022", "\\u0061", "\\u00e9", "\\u8868", "\\ud83d\\uDE00"});
    return text + '"';
  }

  std::string Value(int depth) {
    std::string text(Space());
    if (const size_t kind = Below(depth > 0 ? 6 : 3); kind >= 3) {
      const bool object = kind > 3;
      text += object ? '{' : '[';
      for (size_t left = Below(Below(12) == 0 ? 40 : 4); left > 0; --left) {
        if (object) text += String() + ':';
        text += Value(depth - 1);
        text += left > 1 ? "," : "";
        text += Space();
      }
      text += object ? '}' : ']';
    } else if (kind == 0) {
      text += Pick({"null", "true", "false"});
    } else {
      text += kind == 1 ? Number() : String();
    }
    return text += Space();
  }

  // Most often the result is malformed.
  std::string Damaged(std::string text) {
    const size_t at = Below(text.size() + 1);
    const size_t dropped = std::array<size_t, 4>{0, 1, 1, SIZE_MAX}[Below(4)];
    return text.replace(at, dropped, Pick({"",  "",   "\"",   "\\",   ",",       ":",      "{", "}",
                                           "[", "]",  "0",    "-",    "+",       ".",      "e", "/",
                                           " ", "\t", "\x80", "\xed", "\\ud800", {"\0", 1}}));
  }

 private:
  std::string_view Pick(std::initializer_list<std::string_view> choices) {
    return std::data(choices)[Below(choices.size())];
  }
  std::string Pieces(std::initializer_list<std::string_view> choices) {
    std::string text;
    for (size_t left = Below(Below(3) == 0 ? 36 : 3); left > 0; --left) text += Pick(choices);
    return text;
  }
  std::string_view Space() { return Below(30) == 0 ? " \t\r" : Pick({"", "", " "}); }

  std::mt19937 random_;
};

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_RECORD_RANDOM_JSON_H_
