// Writes JSON that holds users' text.

#ifndef CURVESUM_BASE_JSON_TEXT_H_
#define CURVESUM_BASE_JSON_TEXT_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "curvesum/base/text.h"
#include "nlohmann/json.hpp"

namespace curvesum {

using Json = nlohmann::ordered_json;

// A JSON string can hold only Unicode text, so other bytes become {"hex": "…"}.
inline Json JsonBytes(std::string_view bytes) {
  if (IsUtf8(bytes)) return bytes;
  return {{"hex", absl::BytesToHexString(bytes)}};
}

inline Json JsonList(std::span<const std::string> texts) {
  Json list = Json::array();
  for (const std::string& text : texts) list.push_back(JsonBytes(text));
  return list;
}

// One line, with no line end, that cannot steer a terminal.
inline std::string JsonLine(const Json& json) { return PrintableJson(json.dump()); }

}  // namespace curvesum

#endif  // CURVESUM_BASE_JSON_TEXT_H_
