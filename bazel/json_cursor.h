// Reads JSON that users hand us, with errors that name the place.

#ifndef CURVESUM_BAZEL_JSON_CURSOR_H_
#define CURVESUM_BAZEL_JSON_CURSOR_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "nlohmann/json_fwd.hpp"

namespace curvesum {

// A place in a document. A value that is missing or of the wrong type reads as zero or empty, and
// the first such fault, with its place, becomes the result of ParseJson.
class JsonCursor {
 public:
  JsonCursor(const nlohmann::json* value, std::string place, absl::Status* status)
      : value_(value), place_(std::move(place)), status_(status) {}

  bool present() const { return value_ != nullptr; }
  bool is_object() const;
  bool failed() const { return !status_->ok(); }  // Anywhere in the document.

  JsonCursor operator[](std::string_view name) const;
  std::vector<std::string> Names() const;
  std::vector<JsonCursor> Items() const;
  bool Bool() const;
  int Count() const;  // 0 to 2^31 - 1
  uint64_t LargeCount() const;
  double Number() const;
  std::string String() const;

  // Records a fault unless the member "format_version" is `version`.
  void ExpectVersion(int version) const;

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

// Calls `read` with the whole document, if `text` is JSON of a modest depth.
absl::Status ParseJson(std::string_view text, const std::function<void(const JsonCursor&)>& read);

}  // namespace curvesum

#endif  // CURVESUM_BAZEL_JSON_CURSOR_H_
