// What cost files and plans files share: JSON with a named, versioned format.

#ifndef CURVESUM_INVERT_PLANS_JSON_H_
#define CURVESUM_INVERT_PLANS_JSON_H_

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/invert/plans/plan_key.h"
#include "nlohmann/json_fwd.hpp"

namespace curvesum::internal {

struct JsonFormat {
  std::string_view name;
  int version;
};

// A place in a document. A value that is missing or of the wrong type reads as zero or empty, and
// the first such fault, with its place, becomes the result of ReadJson.
class JsonCursor {
 public:
  JsonCursor(const nlohmann::json* value, std::string place, absl::Status* status)
      : value_(value), place_(std::move(place)), status_(status) {}

  JsonCursor operator[](std::string_view name) const;
  std::vector<JsonCursor> Items() const;
  bool Bool() const;
  int Count() const;  // 0 to 2^31 - 1
  double Number() const;
  std::string String() const;
  // From the members "backend", "field" and "use". The back end is not an emulated one.
  PlanKey Key() const;

  // Records a fault at this place.
  void Refuse(std::string_view why) const;

 private:
  // Whether the value is there and passes `test`. If not, that is a fault.
  template <class Test>
  bool Expect(Test test, std::string_view what) const;

  const nlohmann::json* value_;  // null if it is missing
  std::string place_;
  absl::Status* status_;
};

// Calls `read` with the whole document, if `text` is JSON in that format.
absl::Status ReadJson(std::string_view text, JsonFormat format,
                      const std::function<void(const JsonCursor&)>& read);

// Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);
// The shortest spelling that reads back as `value`.
std::string JsonNumber(double value);
// The members that ReadJson checks, and those that JsonCursor::Key reads.
std::string JsonMembers(JsonFormat format);
std::string JsonMembers(const PlanKey& key);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_PLANS_JSON_H_
