#ifndef CURVESUM_RECORD_TYPED_FIELD_H_
#define CURVESUM_RECORD_TYPED_FIELD_H_

#include <string_view>

#include "curvesum/record/record_layout.h"
#include "curvesum/record/spelling.h"

namespace curvesum::record {

struct WrittenField {
  char* end;  // Null if the text is not of its type.
  bool null;
};

// Writes the field for a cell whose type the user has declared. It needs the room of the writer and
// of Respell. `empty_as_null` applies to the value, which may be empty where the text is not: "\x".
inline WrittenField WriteTyped(const FieldWriter& writer, ValueType type, std::string_view text,
                               bool empty_as_null, char* out) {
  bool null = false;
  const auto spell = [&](char* value) {
    char* const end = Respell(type, text, value);
    null = empty_as_null && end == value;
    return end;
  };
  char* const end = writer.WriteSpelled(spell, out);
  return {null ? writer.WriteNull(out) : end, null};
}

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_TYPED_FIELD_H_
