#ifndef CURVESUM_INPUT_TEXT_LINE_END_FINDER_H_
#define CURVESUM_INPUT_TEXT_LINE_END_FINDER_H_

#include <cstddef>
#include <cstring>
#include <string_view>

namespace curvesum::input {

// Splitter::SizeOfCompleteRows, for rows that each end in one byte. It looks only once at each
// part of a long line.
class LineEndFinder {
 public:
  size_t SizeOfCompleteLines(std::string_view text, char terminator) {
    const auto* last = static_cast<const char*>(
        memrchr(text.data() + scanned_, terminator, text.size() - scanned_));
    scanned_ = last == nullptr ? text.size() : 0;
    return last == nullptr ? 0 : last + 1 - text.data();
  }

 private:
  size_t scanned_ = 0;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TEXT_LINE_END_FINDER_H_
