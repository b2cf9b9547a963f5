// The values that input flags take.

#ifndef CURVESUM_INPUT_OPTIONS_FLAG_VALUES_H_
#define CURVESUM_INPUT_OPTIONS_FLAG_VALUES_H_

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/names.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/options/options.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"
#include "curvesum/table/time_zone.h"

namespace curvesum::input {

// A value as all front ends pass it on: "true" or "false" for a switch, one word for each item of a
// list, and two for each pair.
using Words = std::vector<std::string>;

// How a front end writes a value.
enum class Shape : uint8_t {
  kSwitch,
  kCount,
  kSize,
  kCharacter,
  kText,
  kTexts,  // One in each argument of the command.
  kNames,  // Several in each, as a row of CSV.
  // The rest are pairs, which begin with a column.
  kRenames,
  kExpressions,
  kTypes,
  kDigits,
  kZones,  // The column may be left out, and is then an empty word.
};

inline bool IsList(Shape shape) { return shape >= Shape::kTexts; }
inline size_t WordsInItem(Shape shape) { return shape >= Shape::kRenames ? 2 : 1; }

inline absl::Status RequireWord(bool condition, std::string_view what, std::string_view word) {
  if (condition) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("expected ", what, ", not ", Quoted(word)));
}

// The bytes that a word such as 512, 64K, 20MB or 1GiB stands for, up to 1024G.
inline std::optional<uint64_t> SizeIn(std::string_view word) {
  const size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
  const std::string unit = absl::AsciiStrToUpper(word.substr(digits));
  std::optional<int> shift;
  if (unit.empty()) shift = 0;
  for (const auto& [letter, bits] : {std::pair<std::string, int>{"K", 10}, {"M", 20}, {"G", 30}}) {
    if (unit == letter || unit == letter + "B" || unit == letter + "IB") shift = bits;
  }
  uint64_t count = 0;
  if (!shift || !absl::SimpleAtoi(word.substr(0, digits), &count) ||
      count > uint64_t{1} << (40 - *shift))
    return std::nullopt;
  return count << *shift;
}

// Each stores the value of one word, or says what is wrong with it.
inline absl::Status ReadWord(const std::string& word, bool& value) {
  value = word == "true";
  return RequireWord(value || word == "false", "true or false", word);
}
inline absl::Status ReadWord(const std::string& word, uint64_t& count) {
  return RequireWord(absl::SimpleAtoi(word, &count), "a number from 0 up", word);
}
inline absl::Status ReadWord(const std::string& word, uint32_t& digits) {
  return RequireWord(absl::SimpleAtoi(word, &digits) && digits <= record::kMaxExponent,
                     "from 0 to 1000 digits", word);
}
inline absl::Status ReadWord(const std::string& word, char& character) {
  const bool tab = word == "\\t" || word == "tab";
  character = tab ? '\t' : word[0];
  return RequireWord(tab || word.size() == 1, "one ASCII character, or \\t", word);
}
inline absl::Status ReadWord(const std::string& word, std::string& text) {
  text = word;
  return absl::OkStatus();
}
inline absl::Status ReadWord(const std::string& word, Format& format) {
  CURVESUM_ASSIGN_OR_RETURN(format, word == NameOf(Format::kDatabase)
                                        ? Format::kDatabase
                                        : EnumeratorNamed<Format>(kFileFormatNames, word));
  return absl::OkStatus();
}
inline absl::Status ReadWord(const std::string& word, ValueType& type) {
  CURVESUM_ASSIGN_OR_RETURN(type, record::TypeNamed(word));
  return absl::OkStatus();
}
inline absl::Status ReadWord(const std::string& word, absl::TimeZone& zone) {
  CURVESUM_ASSIGN_OR_RETURN(zone, table::TimeZoneNamed(word));
  return absl::OkStatus();
}

// Each adds one item to a member of the options.
template <typename Value>
absl::Status ReadItem(std::span<const std::string> item, Value& member) {
  return ReadWord(item[0], member);
}
template <typename Value>
absl::Status ReadItem(std::span<const std::string> item, std::optional<Value>& member) {
  return ReadWord(item[0], member.emplace());
}
template <typename Value>
absl::Status ReadItem(std::span<const std::string> item,
                      std::vector<std::pair<std::string, Value>>& member) {
  return ReadWord(item[1], member.emplace_back(item[0], Value()).second);
}
template <typename List>
  requires std::same_as<typename List::iterator::value_type, std::string>
absl::Status ReadItem(std::span<const std::string> item, List& member) {
  member.insert(member.end(), item[0]);
  return absl::OkStatus();
}

// The same for a member of the options, or of their choice of columns.
template <auto kMember>
absl::Status Into(std::span<const std::string> item, InputOptions& options) {
  if constexpr (requires { options.*kMember; }) {
    return ReadItem(item, options.*kMember);
  } else {
    return ReadItem(item, options.choice.*kMember);
  }
}

template <int InputOptions::* kMember, int kMost>
absl::Status IntoCount(std::span<const std::string> item, InputOptions& options) {
  int& count = options.*kMember;
  return RequireWord(absl::SimpleAtoi(item[0], &count) && count >= 1 && count <= kMost,
                     absl::StrCat("a number from 1 to ", kMost), item[0]);
}

inline absl::Status IntoRate(std::span<const std::string> item, InputOptions& options) {
  options.max_rate = SizeIn(item[0]).value_or(0);
  return RequireWord(options.max_rate >= 1024, "a size from 1K to 1024G", item[0]);
}

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_OPTIONS_FLAG_VALUES_H_
