#ifndef CURVESUM_INPUT_FORMATS_JSON_USUAL_LINE_PARSER_H_
#define CURVESUM_INPUT_FORMATS_JSON_USUAL_LINE_PARSER_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/base/buffer.h"
#include "curvesum/input/formats/json/line_parser.h"

namespace curvesum::input {

// Cuts a usual line into members and spells their values, in one pass. On lines of a few hundred
// bytes that takes less time than the plugin needs to cut them. Each thread needs its own.
class UsualLineParser {
 public:
  // All lines lie in the same Buffer, and an LF follows each. None may follow one that is not
  // UTF-8. The result is as that of a JsonLineParser. It is empty for a line that is long,
  // malformed or oddly spaced, which is left to that parser.
  std::span<const JsonMember> Parse(std::string_view line);

 private:
  const char* AfterPlainBytes(const char* at);
  // These return the place after what they took, or null.
  const char* TakeLead(const char* at, size_t member);
  const char* TakeString(const char* at, std::string_view& text);
  const char* TakeEscapedString(const char* at, std::string_view& text);
  const char* TakeValue(const char* at, JsonMember& member);

  std::vector<JsonMember> members_;
  // What stood before each value when it was last seen, from the bracket or the comma on. Most
  // lines repeat it, and its size is then known before its bytes are read.
  std::vector<std::string_view> leads_;
  std::deque<std::string> rooms_;  // For the values that the line does not spell.
  Buffer unescaped_;

  // Of the current line.
  const char* end_ = nullptr;
  size_t rooms_used_ = 0;
  char* next_unescaped_ = nullptr;
  uint32_t beyond_ascii_ = 0;  // Not 0 if a string has such a byte.
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_JSON_USUAL_LINE_PARSER_H_
