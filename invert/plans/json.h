// What cost files and plans files share: JSON with a named, versioned format.

#ifndef CURVESUM_INVERT_PLANS_JSON_H_
#define CURVESUM_INVERT_PLANS_JSON_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/invert/plans/plan_key.h"

namespace curvesum::internal {

struct JsonFormat {
  std::string_view name;
  int version;
};

// From the members "backend", "field" and "use". The back end is not an emulated one.
PlanKey ReadKey(const JsonCursor& entry);

// Calls `read` with the whole document, if `text` is JSON in that format.
absl::Status ReadJson(std::string_view text, JsonFormat format,
                      const std::function<void(const JsonCursor&)>& read);

// Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);
// The shortest spelling that reads back as `value`.
std::string JsonNumber(double value);
// The members that ReadJson checks, and those that ReadKey reads.
std::string JsonMembers(JsonFormat format);
std::string JsonMembers(const PlanKey& key);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_PLANS_JSON_H_
