#ifndef CURVESUM_RECORD_JSON_SPELLING_H_
#define CURVESUM_RECORD_JSON_SPELLING_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"
#include "curvesum/record/value_type.h"

namespace curvesum::record {

inline constexpr size_t kMaxJsonDepth = 500;

// Whether it stays within `most_bytes` without its exponents. `1e1000` takes a thousand bytes.
bool ExponentsFit(std::string_view json, size_t most_bytes);

// Writes one value in the spelling of the type `json`, which is also that of nested values. The
// calls must describe well-formed JSON. It does not recurse, so it needs little stack.
class JsonWriter {
 public:
  // It replaces the contents of `out`.
  explicit JsonWriter(std::string& out) : out_(out) { out_.clear(); }

  void BeginArray() { Begin('['); }
  void BeginObject() { Begin('{'); }
  // Comes before each value of an object.
  void Name(std::string_view name);
  // Ends the innermost array or object, whose members it sorts.
  void End();

  void Null() { Bare("null"); }
  // A value that is already in the spelling of its type.
  void Value(ValueType type, std::string_view spelling);
  // A value that is given as JSON text. After a result of false, the output has no meaning. It is
  // false, at once, if the value's exponents would take it beyond `most_bytes`.
  [[nodiscard]] bool Parse(std::string_view json, size_t most_bytes = kMaxRowBytes);

 private:
  struct Container {
    size_t start;  // Of its bracket in out_.
    size_t first_member;
  };
  struct Member {
    std::string name;
    size_t start;  // In out_.
    size_t size = 0;
  };

  void Separate();
  void Begin(char bracket);
  void Bare(std::string_view text);
  void String(std::string_view text);
  void SortMembers(const Container& object);
  bool InObject() const { return out_[open_.back().start] == '{'; }

  bool TakeName(TextCursor& text);
  bool TakeScalar(TextCursor& text);

  std::string& out_;
  std::vector<Container> open_;
  std::vector<Member> members_;  // Of the open objects.
  std::string room_;
};

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_JSON_SPELLING_H_
