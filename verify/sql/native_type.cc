#include "curvesum/verify/sql/native_type.h"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace curvesum::verify {

NativeType::NativeType(std::string_view native)
    : declared(native),
      text(absl::AsciiStrToLower(native)),
      name(text.substr(0, text.find_first_of("(["))),
      is_array(text.ends_with("[]")) {
  for (const std::string_view more : {" unsigned", " zerofill", " with"})
    name.resize(std::min(name.size(), name.find(more)));
  const size_t open = text.find('(');
  if (open == std::string::npos) return;
  for (const std::string_view part :
       absl::StrSplit(std::string_view(text).substr(open + 1, text.find(')') - open - 1), ',')) {
    if (int number = 0; absl::SimpleAtoi(part, &number)) numbers.push_back(number);
  }
}

bool NativeType::IsAny(std::initializer_list<std::string_view> names) const {
  return std::ranges::count(names, name) != 0;
}

bool NativeType::is_unsigned() const { return absl::StrContains(text, "unsigned"); }

std::optional<int> NativeType::IntegerBits() const {
  constexpr std::pair<std::string_view, int> kIntegers[] = {{"tinyint", 8},    {"smallint", 16},
                                                            {"mediumint", 24}, {"int", 32},
                                                            {"integer", 32},   {"bigint", 64}};
  for (const auto& [integer, bits] : kIntegers) {
    if (name == integer) return bits;
  }
  return std::nullopt;
}

std::optional<double> NativeType::MysqlBytes(std::string_view ending) const {
  constexpr std::pair<std::string_view, double> kSizes[] = {
      {"tiny", 255}, {"", 65535}, {"medium", 16777215}, {"long", 4294967295}};
  for (const auto& [size, bytes] : kSizes) {
    if (name == absl::StrCat(size, ending)) return bytes;
  }
  return std::nullopt;
}

// Each is in quotes. A quote is doubled there, and a backslash escapes.
std::vector<std::string> NativeType::Members() const {
  std::vector<std::string> members;
  for (size_t at = declared.find('\''); at != std::string::npos; at = declared.find('\'', at + 1)) {
    std::string& member = members.emplace_back();
    for (++at; at < declared.size(); ++at) {
      const char next = at + 1 < declared.size() ? declared[at + 1] : '\0';
      if (declared[at] == '\'' && next != '\'') break;
      if (declared[at] == '\\' && (next == 'n' || next == 'r' || next == '0')) {
        member += "\n\r"[std::string_view("nr0").find(next)];
        ++at;
      } else {
        if (declared[at] == '\'' || declared[at] == '\\') ++at;
        member += declared[at];
      }
    }
  }
  return members;
}

}  // namespace curvesum::verify
