#ifndef CURVESUM_INPUT_FORMATS_JSON_NAME_SEARCH_H_
#define CURVESUM_INPUT_FORMATS_JSON_NAME_SEARCH_H_

#include <optional>
#include <string>
#include <string_view>

namespace curvesum::input {

// Some of the lines of `text`, in order. Among them are the first, and each whose object has a name
// that no line before it has. It looks only at quotes, braces and colons, so it may miss those
// after a malformed line. None if it sees that there is such a line.
std::optional<std::string> LinesWithNewNames(std::string_view text);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_JSON_NAME_SEARCH_H_
