#include "curvesum/input/options/flag_values.h"

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/names.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"

namespace curvesum::input {
namespace {

absl::Status Require(bool condition, std::string_view what, std::string_view word) {
  if (condition) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("expected ", what, ", not ", Quoted(word)));
}

}  // namespace

absl::Status ReadWord(const std::string& word, bool& value) {
  value = word == "true";
  return Require(value || word == "false", "true or false", word);
}

absl::Status ReadWord(const std::string& word, uint64_t& count) {
  return Require(absl::SimpleAtoi(word, &count), "a number from 0 up", word);
}

absl::Status ReadWord(const std::string& word, uint32_t& digits) {
  return Require(absl::SimpleAtoi(word, &digits) && digits <= record::kMaxExponent,
                 "from 0 to 1000 digits", word);
}

absl::Status ReadWord(const std::string& word, char& character) {
  const bool tab = word == "\\t" || word == "tab";
  character = tab ? '\t' : word[0];
  return Require(tab || word.size() == 1, "one ASCII character, or \\t", word);
}

absl::Status ReadWord(const std::string& word, std::string& text) {
  text = word;
  return absl::OkStatus();
}

absl::Status ReadWord(const std::string& word, Format& format) {
  CURVESUM_ASSIGN_OR_RETURN(format, word == NameOf(Format::kDatabase)
                                        ? Format::kDatabase
                                        : EnumeratorNamed<Format>(kFileFormatNames, word));
  return absl::OkStatus();
}

absl::Status ReadWord(const std::string& word, ValueType& type) {
  CURVESUM_ASSIGN_OR_RETURN(type, record::TypeNamed(word));
  return absl::OkStatus();
}

}  // namespace curvesum::input
