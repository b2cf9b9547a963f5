// The values that input flags take.

#ifndef CURVESUM_INPUT_OPTIONS_FLAG_VALUES_H_
#define CURVESUM_INPUT_OPTIONS_FLAG_VALUES_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/input/options/options.h"
#include "curvesum/record/value_type.h"

namespace curvesum::input {

// A value as all front ends pass it on: "true" or "false" for a switch, one word for each item of a
// list, and two for each pair.
using Words = std::vector<std::string>;

// How a front end writes a value.
enum class Shape : uint8_t {
  kSwitch,
  kCount,
  kCharacter,
  kText,
  kTexts,  // One in each argument of the command.
  kNames,  // Several in each, as a row of CSV.
  // The rest are pairs, which begin with a column.
  kRenames,
  kTypes,
  kDigits,
};

inline bool IsList(Shape shape) { return shape >= Shape::kTexts; }
inline size_t WordsInItem(Shape shape) { return shape >= Shape::kRenames ? 2 : 1; }

// Each stores the value of one word, or says what is wrong with it.
absl::Status ReadWord(const std::string& word, bool& value);
absl::Status ReadWord(const std::string& word, uint64_t& count);
absl::Status ReadWord(const std::string& word, uint32_t& digits);
absl::Status ReadWord(const std::string& word, char& character);
absl::Status ReadWord(const std::string& word, std::string& text);
absl::Status ReadWord(const std::string& word, Format& format);
absl::Status ReadWord(const std::string& word, ValueType& type);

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

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_OPTIONS_FLAG_VALUES_H_
