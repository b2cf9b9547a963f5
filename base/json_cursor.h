// Reads JSON that users hand us, with errors that name the place.

#ifndef CURVESUM_BASE_JSON_CURSOR_H_
#define CURVESUM_BASE_JSON_CURSOR_H_

#include <cstdint>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "nlohmann/json.hpp"

namespace curvesum {

// A place in a document. A value that is missing or of the wrong type reads as zero or empty, and
// the first such fault, with its place, becomes the result of ParseJson.
class JsonCursor {
 public:
  // `value` is null if it is missing.
  JsonCursor(const nlohmann::json* value, std::string place, absl::Status* status)
      : value_(value), place_(std::move(place)), status_(status) {}

  bool present() const { return value_ != nullptr; }
  bool is_object() const { return present() && value_->is_object(); }
  bool is_array() const { return present() && value_->is_array(); }
  bool is_null() const { return present() && value_->is_null(); }
  bool failed() const { return !status_->ok(); }  // Anywhere in the document.

  JsonCursor operator[](std::string_view name) const;
  // These two stop at the first fault.
  void ForEachMember(
      const std::function<void(const std::string& name, const JsonCursor& value)>& visit) const;
  auto Items() const {
    return std::views::iota(size_t{0}, Expect(is_array(), "an array") ? value_->size() : 0) |
           std::views::take_while([status = status_](size_t) { return status->ok(); }) |
           std::views::transform([array = *this](size_t index) { return array.Item(index); });
  }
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
  // Returns `as_expected`, and records a fault unless it is true.
  bool Expect(bool as_expected, std::string_view what) const;
  JsonCursor Item(size_t index) const;

  const nlohmann::json* value_;
  std::string place_;
  absl::Status* status_;
};

// Twice what the manifest of the widest table needs. It bounds the tree to about 170 MB.
inline constexpr int kMaxJsonValues = 1'000'000;

// Calls `read` with the whole document, if `text` is JSON of a modest depth and with at most
// kMaxJsonValues values.
absl::Status ParseJson(std::string_view text, const std::function<void(const JsonCursor&)>& read);

}  // namespace curvesum

#endif  // CURVESUM_BASE_JSON_CURSOR_H_
