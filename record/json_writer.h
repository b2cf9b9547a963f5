#ifndef CURVESUM_RECORD_JSON_WRITER_H_
#define CURVESUM_RECORD_JSON_WRITER_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"
#include "curvesum/base/text_vector.h"
#include "curvesum/record/json_tokens.h"
#include "curvesum/record/short_values.h"
#include "curvesum/record/text_cursor.h"
#include "curvesum/record/value_type.h"

namespace curvesum::record {

// Writes one value in the spelling of the type `json`, which is also that of nested values. The
// calls must describe well-formed JSON. It does not recurse, so it needs little stack, and with a
// room that was used before, a small value allocates nothing.
class JsonWriter {
 public:
  // It writes over `room`, which it enlarges as it needs.
  explicit JsonWriter(std::string& room)
      : room_(room), start_(room.data()), next_(start_), end_(room.data() + room.size()) {}

  // The finished value, which lies in the room. kShortBytes after it can be read.
  std::string_view spelling() const { return {start_, size() - 1}; }
  // What has been written so far.
  size_t size() const { return next_ - start_; }

  // How many arrays and objects are open.
  size_t depth() const { return open_.size(); }
  bool InObject() const { return open_.back().bracket == '{'; }

  void BeginArray() { Begin('['); }
  void BeginObject() { Begin('{'); }
  // Ends the innermost array or object, whose members it sorts.
  void End() {
    const bool object = InObject();
    if (members_.size() != open_.back().first_member) SortMembers();
    open_.pop_back();
    char* const out = RoomFor(0);
    char* const bracket = out[-1] == ',' ? out - 1 : out;
    *bracket = object ? '}' : ']';
    EndValue(bracket + 1);
  }

  // Comes before each value of an object.
  void Name(std::string_view name) {
    const size_t start = size();
    String(name);
    MakeName(start, LoadText(name));
  }
  // The same for the string that was written last, before which the size() was `start`.
  // `first_bytes` are those of its text, with or without escapes, and may run on past its end.
  void MakeName(size_t start, TextVector first_bytes) {
    constexpr TextVector kPlaces = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    next_[-1] = ':';
    const auto count = static_cast<uint8_t>(std::min(size() - start - 3, sizeof first_bytes));
    if (PlainBytesOf(first_bytes) < count) [[unlikely]]
      first_bytes = FirstBytesOfName(start);
    const auto [high, low] = std::bit_cast<std::array<uint64_t, 2> >(
        first_bytes & std::bit_cast<TextVector>(kPlaces < count));
    members_.emplace_back(__builtin_bswap64(high), __builtin_bswap64(low), start);
  }

  // In place of Name, for all the members of an object that is in order already. It takes what
  // another writer has made of the name as a value.
  void SortedName(std::string_view spelling) {
    Bare(spelling);
    next_[-1] = ':';
  }

  void Null() { Bare("null"); }
  // A value that is already in the spelling of its type.
  void Value(ValueType type, std::string_view spelling);
  // The same, but quicker, for a text from whose start kShortBytes can be read. Returns false, and
  // writes nothing, unless it is short and needs no escape.
  bool ShortString(std::string_view text) {
    char* const out = RoomFor(0);
    if (CopyPlainBytes(LoadText(text.data()), out + 1) < text.size()) return false;
    out[0] = out[text.size() + 1] = '"';
    EndValue(out + text.size() + 2);
    return true;
  }
  // Whether a value of that type and spelling is JSON as it is.
  static bool IsBare(ValueType type, std::string_view spelling) {
    using enum ValueType;
    const bool number = type == kNumber || type == kFloat32 || type == kFloat64;
    return number ? spelling.back() <= '9' && spelling.back() >= '0'
                  : type == kBool || type == kJson;
  }

  // For a value that the caller writes, as JSON, at the result of RoomFor. It may scribble on
  // kShortBytes more than it asked for.
  char* RoomFor(size_t size) { return RoomAt(next_, size); }
  // For more of that value, which has got as far as `out`. Returns where that then lies.
  char* RoomAt(char* out, size_t size) {
    return static_cast<size_t>(end_ - out) >= size + kSpareBytes ? out : Grow(out, size);
  }
  // Every value is followed by a comma, which a closing bracket replaces.
  void EndValue(char* end) {
    *end = ',';
    next_ = end + 1;
  }

 private:
  static constexpr size_t kSpareBytes = 2 * kShortBytes;
  static constexpr size_t kFewMembers = 24;

  // Both have constructors so that they are made in place. A copy would wait for their stores.
  struct Container {
    Container(char bracket, size_t first_member) : bracket(bracket), first_member(first_member) {}

    char bracket;
    size_t first_member;
  };
  struct Member {
    Member(uint64_t high, uint64_t low, size_t start) : high(high), low(low), start(start) {}
    unsigned __int128 order() const { return static_cast<unsigned __int128>(high) << 64 | low; }

    uint64_t high;  // The first 16 bytes of its name, as a number. Zeros fill up a shorter one.
    uint64_t low;
    size_t start;  // In the room.
  };

  void Begin(char bracket) {
    open_.emplace_back(bracket, members_.size());
    *RoomFor(1) = bracket;
    ++next_;
  }
  void Bare(std::string_view text) { EndValue(Append(text, RoomFor(text.size()))); }
  void String(std::string_view text);
  TextVector FirstBytesOfName(size_t start) const;
  bool ComesFirst(const Member& a, const Member& b) const;
  void SortMembers();
  void Rearrange(std::span<const Member> members);
  char* Grow(char* out, size_t size);

  std::string& room_;
  char* start_;
  char* next_;
  char* end_;
  absl::InlinedVector<Container, 8> open_;
  absl::InlinedVector<Member, kFewMembers> members_;  // Of the open objects.
};

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_JSON_WRITER_H_
