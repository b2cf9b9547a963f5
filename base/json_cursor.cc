#include "curvesum/base/json_cursor.h"

#include <algorithm>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/base/text.h"
#include "nlohmann/json.hpp"

namespace curvesum {
namespace {

using Json = nlohmann::json;

constexpr int kMaxDepth = 64;

// Checks a text without building anything, and tells where and why it is not JSON.
struct FaultFinder : Json::json_sax_t {
  bool null() override { return CountValue(); }
  bool boolean(bool) override { return CountValue(); }
  bool number_integer(number_integer_t) override { return CountValue(); }
  bool number_unsigned(number_unsigned_t) override { return CountValue(); }
  bool number_float(number_float_t, const string_t&) override { return CountValue(); }
  bool string(string_t&) override { return CountValue(); }
  bool binary(binary_t&) override { return CountValue(); }
  bool start_object(size_t) override { return Descend(); }
  bool key(string_t&) override { return true; }
  bool end_object() override { return --depth >= 0; }
  bool start_array(size_t) override { return Descend(); }
  bool end_array() override { return --depth >= 0; }
  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    const std::string_view message = error.what();
    // The cause follows "[json.exception.NAME] ".
    fault = absl::StrCat("not JSON: ", message.substr(message.find("] ") + 2, 200));
    return false;
  }

  bool CountValue() {
    if (++values > kMaxJsonValues) {
      fault = absl::StrCat("the JSON has more values than the limit of ", kMaxJsonValues);
    }
    return fault.empty();
  }

  bool Descend() {
    if (++depth > kMaxDepth)
      fault = absl::StrCat("not JSON: nested more than ", kMaxDepth, " deep");
    return CountValue();
  }

  int depth = 0;
  int values = 0;
  std::string fault;
};

}  // namespace

void JsonCursor::Refuse(std::string_view why) const {
  status_->Update(
      absl::InvalidArgumentError(absl::StrCat(place_, place_.empty() ? "" : ": ", why)));
}

bool JsonCursor::Expect(bool as_expected, std::string_view what) const {
  if (!as_expected) Refuse(present() ? absl::StrCat("expected ", what) : "missing");
  return as_expected;
}

JsonCursor JsonCursor::operator[](std::string_view name) const {
  constexpr size_t kShownBytes = 100;
  const bool found = Expect(is_object(), "a JSON object") && value_->contains(name);
  return {found ? &value_->at(name) : nullptr,
          absl::StrCat(place_, place_.empty() ? "" : ".", Head(name, kShownBytes)), status_};
}

void JsonCursor::ForEachMember(
    const std::function<void(const std::string&, const JsonCursor&)>& visit) const {
  if (!Expect(is_object(), "a JSON object")) return;
  for (auto member = value_->begin(); member != value_->end() && !failed(); ++member)
    visit(member.key(), (*this)[member.key()]);
}

JsonCursor JsonCursor::Item(size_t index) const {
  return {&(*value_)[index], absl::StrCat(place_, "[", index, "]"), status_};
}

bool JsonCursor::Bool() const {
  return Expect(present() && value_->is_boolean(), "true or false") && *value_ == true;
}

int JsonCursor::Count() const {
  const bool fits =
      present() && value_->is_number_unsigned() && value_->get<uint64_t>() <= INT32_MAX;
  return Expect(fits, "a whole number from 0 to 2^31 - 1") ? value_->get<int>() : 0;
}

uint64_t JsonCursor::LargeCount() const {
  return Expect(present() && value_->is_number_unsigned(), "a whole number")
             ? value_->get<uint64_t>()
             : 0;
}

double JsonCursor::Number() const {
  return Expect(present() && value_->is_number(), "a number") ? value_->get<double>() : 0;
}

std::string JsonCursor::String() const {
  return Expect(present() && value_->is_string(), "a string") ? value_->get<std::string>() : "";
}

void JsonCursor::ExpectVersion(int version) const {
  const JsonCursor member = (*this)["format_version"];
  if (const int found = member.Count(); found != version) {
    member.Refuse(absl::StrCat("this program reads version ", version, ", not ", found));
  }
}

absl::Status ParseJson(std::string_view text, const std::function<void(const JsonCursor&)>& read) {
  // The parser would take a NUL for the end of the text.
  if (const size_t at = text.find('\0'); at != std::string_view::npos) {
    return absl::InvalidArgumentError(absl::StrCat("not JSON: a NUL at offset ", at));
  }
  if (FaultFinder finder; !Json::sax_parse(text, &finder))
    return absl::InvalidArgumentError(finder.fault);
  absl::Status status;
  const Json document = Json::parse(text);
  read(JsonCursor(&document, "", &status));
  return status;
}

}  // namespace curvesum
