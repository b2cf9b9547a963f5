#ifndef CURVESUM_TABLE_NESTED_TEXT_H_
#define CURVESUM_TABLE_NESTED_TEXT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "curvesum/record/spelling.h"
#include "curvesum/table/json_parts.h"
#include "curvesum/table/own_type.h"

namespace curvesum::table {

// The spelling of a nested value, from the text that an engine prints for it. It lies in `room`.
// There is none if the text is no such value, or says more than JSON can, as the bounds of an array
// that does not start at 1 do, and JSON's own null beside NULL. A part that `speller` refuses is
// text. `most_bytes` is as for RespellJson.

// Such as {1,NULL} and (1,"a b").
std::optional<std::string_view> SpellPostgresText(const OwnType& type, std::string_view text,
                                                  const PartSpeller& speller, std::string& room,
                                                  size_t most_bytes = record::kMaxRowBytes);

// Such as [1, NULL], {'a': 'x,y'} and {key=value}.
std::optional<std::string_view> SpellDuckdbText(const OwnType& type, std::string_view text,
                                                const PartSpeller& speller, std::string& room);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_NESTED_TEXT_H_
