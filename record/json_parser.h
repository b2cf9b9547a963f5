// Reads JSON text, for its spelling.

#ifndef CURVESUM_RECORD_JSON_PARSER_H_
#define CURVESUM_RECORD_JSON_PARSER_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace curvesum::record {

inline constexpr size_t kMaxJsonDepth = 500;

// Whether it stays within `most_bytes` without its exponents. `1e1000` takes a thousand bytes.
bool ExponentsFit(std::string_view json, size_t most_bytes);

// Spells the value with which `text` starts, as RespellJson would. Returns the place after it and
// any white space, or null if it has no spelling.
const char* TakeJson(std::string_view text, std::string& room, size_t most_bytes,
                     std::string_view& spelling);

// The spelling lies in `room`, with kShortBytes readable after it. There is none if the text is
// malformed, or if its exponents would take it beyond `most_bytes`, which is found before they
// have more than doubled it.
inline std::optional<std::string_view> RespellJson(std::string_view json, std::string& room,
                                                   size_t most_bytes) {
  // Sorting an object takes as much room again, and a large one should not have to move for that.
  if (room.capacity() < json.size()) room.reserve(json.size() / 2 * 5);
  std::string_view spelling;
  const char* const end = TakeJson(json, room, most_bytes, spelling);
  if (end == nullptr || end != json.data() + json.size()) return std::nullopt;
  return spelling;
}

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_JSON_PARSER_H_
