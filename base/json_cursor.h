// Reads JSON that users hand us, with errors that name the place.
//
// nlohmann checks the text, and a cursor then walks it in place, because nlohmann's tree takes too
// much memory: reading the widest table's manifest (16 MB) peaks at 105 MB with it and at 21 MB
// without, and 5 MB of nested objects at 165 MB and 13 MB.

#ifndef CURVESUM_BASE_JSON_CURSOR_H_
#define CURVESUM_BASE_JSON_CURSOR_H_

#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"

namespace curvesum {

// A place in a document. A value that is missing or of the wrong type reads as zero or empty, and
// the first such fault, with its place, becomes the result of ParseJson. A cursor is a view of the
// text, so reading takes no memory for the values that are passed over.
class JsonCursor {
 public:
  class ItemRange;

  // `value` is well-formed JSON with no white space around it, or empty if it is missing.
  JsonCursor(std::string_view value, std::string place, absl::Status* status)
      : value_(value), place_(std::move(place)), status_(status) {}

  bool present() const { return !value_.empty(); }
  bool is_object() const { return value_.starts_with('{'); }
  bool is_array() const { return value_.starts_with('['); }
  bool is_null() const { return value_ == "null"; }
  bool failed() const { return !status_->ok(); }  // Anywhere in the document.

  // The last member of this name. It takes time in proportion to the object's length.
  JsonCursor operator[](std::string_view name) const;
  // These two stop at the first fault.
  void ForEachMember(
      const std::function<void(const std::string& name, const JsonCursor& value)>& visit) const;
  ItemRange Items() const;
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
  JsonCursor Member(std::string_view name, std::string_view value) const;
  std::optional<uint64_t> AsCount() const;

  std::string_view value_;
  std::string place_;
  absl::Status* status_;
};

// The items of an array, for one `for` loop. It is its own iterator.
class JsonCursor::ItemRange {
 public:
  ItemRange begin() const { return *this; }
  static std::default_sentinel_t end() { return {}; }

  bool operator==(std::default_sentinel_t /*end*/) const {
    return item_.empty() || array_.failed();
  }
  JsonCursor operator*() const;
  void operator++();

 private:
  friend class JsonCursor;
  ItemRange(JsonCursor array, std::string_view inside);

  JsonCursor array_;
  std::string_view rest_;
  std::string_view item_;
  uint64_t index_ = 0;
};

// Twice what the manifest of the widest table needs.
inline constexpr int kMaxJsonValues = 1'000'000;

// Calls `read` with the whole document, if `text` is JSON of a modest depth and with at most
// kMaxJsonValues values.
absl::Status ParseJson(std::string_view text, const std::function<void(const JsonCursor&)>& read);

}  // namespace curvesum

#endif  // CURVESUM_BASE_JSON_CURSOR_H_
