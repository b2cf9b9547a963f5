#ifndef CURVESUM_VERIFY_REPORT_CELL_TEXT_H_
#define CURVESUM_VERIFY_REPORT_CELL_TEXT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace curvesum::verify {

// A cell as a report shows it, harmless to a terminal: NULL, a bare number or bool, or text in
// quotes. A long one is cut to the part around the byte at `focus`.
std::string ShowCell(std::optional<std::string_view> cell, size_t focus = 0);

// The same for a column of bytes, as x'ff00'.
std::string ShowBytes(std::optional<std::string_view> cell, size_t focus = 0);

// Where two cells first differ.
size_t FirstDifference(std::optional<std::string_view> a, std::optional<std::string_view> b);

// A column's name, bare if it is a plain word.
std::string ShowName(std::string_view name);

// An argument as a shell would need it.
std::string ShowArgument(std::string_view argument);

// With a comma after each thousand.
std::string ShowCount(uint64_t count);
// The same with a noun, which takes an s unless there is one.
std::string Counted(uint64_t count, std::string_view noun);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPORT_CELL_TEXT_H_
