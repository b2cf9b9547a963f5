#ifndef CURVESUM_TABLE_JSON_PARTS_H_
#define CURVESUM_TABLE_JSON_PARTS_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "curvesum/table/own_type.h"

namespace curvesum::table {

// The spelling of one of the innermost parts of a nested value, from its text.  None leaves it as
// it is.
using PartSpeller =
    std::function<std::optional<std::string_view>(const OwnType& type, std::string_view text)>;

// `json`, which must be a spelling of that type, with the parts that `type` describes spelled anew.
// The result lies in `room`.
std::string_view WithPartsRespelled(const OwnType& type, std::string_view json,
                                    const PartSpeller& speller, std::string& room);

// Takes a value off the front of what is left of such a spelling.
std::string_view TakeJsonValue(std::string_view& json);

// The same for a string, whose text it returns. That may lie in `room`.
std::string_view TakeJsonString(std::string_view& json, std::string& room);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_JSON_PARTS_H_
