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

// Takes the next value or member name off the inside of a well-formed array or object. It is empty
// if there is none.
std::string_view TakeValue(std::string_view& text) {
  constexpr std::string_view kBetween = " \t\r\n,:";
  text.remove_prefix(std::min(text.find_first_not_of(kBetween), text.size()));
  size_t size = 0;
  for (int depth = 0; size < text.size(); ++size) {
    const char byte = text[size];
    if (byte == '"') {
      for (++size; text[size] != '"'; ++size) size += text[size] == '\\' ? 1 : 0;
    } else if (byte == '[' || byte == '{') {
      ++depth;
    } else if (byte == ']' || byte == '}') {
      --depth;
    } else if (depth == 0 && kBetween.find(byte) != std::string_view::npos) {
      break;
    }
  }
  const std::string_view value = text.substr(0, size);
  text.remove_prefix(size);
  return value;
}

std::string_view Inside(std::string_view value) { return value.substr(1, value.size() - 2); }

std::string Unquote(std::string_view value) {
  if (value.find('\\') == std::string_view::npos) return std::string(Inside(value));
  return std::move(Json::parse(value).get_ref<std::string&>());
}

}  // namespace

void JsonCursor::Refuse(std::string_view why) const {
  status_->Update(
      absl::InvalidArgumentError(absl::StrCat(place_, place_.empty() ? "" : ": ", why)));
}

bool JsonCursor::Expect(bool as_expected, std::string_view what) const {
  if (!as_expected) Refuse(present() ? absl::StrCat("expected ", what) : "missing");
  return as_expected;
}

JsonCursor JsonCursor::Member(std::string_view name, std::string_view value) const {
  constexpr size_t kShownBytes = 100;
  return {value, absl::StrCat(place_, place_.empty() ? "" : ".", Head(name, kShownBytes)), status_};
}

JsonCursor JsonCursor::operator[](std::string_view name) const {
  std::string_view found;
  std::string_view rest = Expect(is_object(), "a JSON object") ? Inside(value_) : "";
  for (std::string_view key = TakeValue(rest); !key.empty(); key = TakeValue(rest)) {
    const std::string_view value = TakeValue(rest);
    if (Unquote(key) == name) found = value;
  }
  return Member(name, found);
}

void JsonCursor::ForEachMember(
    const std::function<void(const std::string&, const JsonCursor&)>& visit) const {
  std::string_view rest = Expect(is_object(), "a JSON object") ? Inside(value_) : "";
  for (std::string_view key = TakeValue(rest); !key.empty() && !failed(); key = TakeValue(rest)) {
    const std::string name = Unquote(key);
    visit(name, Member(name, TakeValue(rest)));
  }
}

JsonCursor::ItemRange JsonCursor::Items() const {
  return {*this, Expect(value_.starts_with('['), "an array") ? Inside(value_) : ""};
}

JsonCursor::ItemRange::ItemRange(JsonCursor array, std::string_view inside)
    : array_(std::move(array)), rest_(inside), item_(TakeValue(rest_)) {}

JsonCursor JsonCursor::ItemRange::operator*() const {
  return {item_, absl::StrCat(array_.place_, "[", index_, "]"), array_.status_};
}

void JsonCursor::ItemRange::operator++() {
  item_ = TakeValue(rest_);
  ++index_;
}

bool JsonCursor::Bool() const {
  return Expect(value_ == "true" || value_ == "false", "true or false") && value_ == "true";
}

std::optional<uint64_t> JsonCursor::AsCount() const {
  uint64_t count = 0;
  return absl::SimpleAtoi(value_, &count) ? std::optional(count) : std::nullopt;
}

int JsonCursor::Count() const {
  const std::optional<uint64_t> count = AsCount();
  const bool fits = count && *count <= std::numeric_limits<int>::max();
  return Expect(fits, "a whole number from 0 to 2^31 - 1") ? static_cast<int>(*count) : 0;
}

uint64_t JsonCursor::LargeCount() const {
  const std::optional<uint64_t> count = AsCount();
  return Expect(count.has_value(), "a whole number") ? *count : 0;
}

double JsonCursor::Number() const {
  double number = 0;
  return Expect(absl::SimpleAtod(value_, &number), "a number") ? number : 0;
}

std::string JsonCursor::String() const {
  return Expect(value_.starts_with('"'), "a string") ? Unquote(value_) : "";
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
  read(
      JsonCursor(absl::StripAsciiWhitespace(absl::StripPrefix(text, "\xef\xbb\xbf")), "", &status));
  return status;
}

}  // namespace curvesum
