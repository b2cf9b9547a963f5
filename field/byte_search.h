// Searches text with a back end's vectors, for the readers of tables. It lies here because the back
// ends do, and is not part of the public library.

#ifndef CURVESUM_FIELD_BYTE_SEARCH_H_
#define CURVESUM_FIELD_BYTE_SEARCH_H_

#include <cstddef>
#include <cstdint>

namespace curvesum {

inline constexpr size_t kSearchWindow = 64;
inline constexpr int kSoughtBytes = 4;

// Bit i of of[k] says whether byte i of a window is the k-th that is sought.
struct FoundBytes {
  uint64_t of[kSoughtBytes];
};

struct ByteSearch {
  // Writes a FoundBytes for each window of the text, the last of which may be short. It reads no
  // byte beyond the text.
  void (*find)(const char* text, size_t size, const char (&sought)[kSoughtBytes], FoundBytes* out);

  // Writes 64 w + i for each bit i that is set in masks[w], in order, and returns how many there
  // were. Requires at most 1024 masks, and room for 64 places for each, on which it may scribble.
  size_t (*list_bits)(const uint64_t* masks, size_t count, uint16_t* places);
};

// That of the active back end.
const ByteSearch& ActiveByteSearch();

}  // namespace curvesum

#endif  // CURVESUM_FIELD_BYTE_SEARCH_H_
