#include "curvesum/bazel/json_cursor.h"

#include <limits>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"

namespace curvesum {
namespace {

using Json = nlohmann::json;

// Each level costs far more memory than its one byte of text.
constexpr int kMaxDepth = 64;

// Without exceptions, only the event interface tells where and why a text is not JSON.
struct FaultFinder : Json::json_sax_t {
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_object(size_t) override { return Descend(); }
  bool key(string_t&) override { return true; }
  bool end_object() override { return --depth >= 0; }
  bool start_array(size_t) override { return Descend(); }
  bool end_array() override { return --depth >= 0; }
  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    const std::string_view message = error.what();
    fault = message.substr(message.find("] ") + 2, 200);  // after "[json.exception.NAME] "
    return false;
  }

  bool Descend() {
    if (++depth > kMaxDepth) fault = absl::StrCat("nested more than ", kMaxDepth, " deep");
    return fault.empty();
  }

  int depth = 0;
  std::string fault;
};

}  // namespace

void JsonCursor::Refuse(std::string_view why) const {
  status_->Update(
      absl::InvalidArgumentError(absl::StrCat(place_, place_.empty() ? "" : ": ", why)));
}

template <class Test>
bool JsonCursor::Expect(Test test, std::string_view what) const {
  if (value_ != nullptr && std::invoke(test, *value_)) return true;
  Refuse(value_ == nullptr ? "missing" : absl::StrCat("expected ", what));
  return false;
}

JsonCursor JsonCursor::operator[](std::string_view name) const {
  const bool found = Expect(&Json::is_object, "a JSON object") && value_->contains(name);
  return {found ? &*value_->find(name) : nullptr,
          absl::StrCat(place_, place_.empty() ? "" : ".", name), status_};
}

std::vector<JsonCursor> JsonCursor::Items() const {
  std::vector<JsonCursor> items;
  if (!Expect(&Json::is_array, "an array")) return items;
  for (const Json& item : *value_) {
    items.emplace_back(&item, absl::StrCat(place_, "[", items.size(), "]"), status_);
  }
  return items;
}

bool JsonCursor::Bool() const {
  return Expect(&Json::is_boolean, "true or false") && value_->get<bool>();
}

int JsonCursor::Count() const {
  const auto fits = [](const Json& value) {
    return value.is_number_unsigned() && value.get<uint64_t>() <= std::numeric_limits<int>::max();
  };
  return Expect(fits, "a whole number from 0 to 2^31 - 1") ? value_->get<int>() : 0;
}

double JsonCursor::Number() const {
  return Expect(&Json::is_number, "a number") ? value_->get<double>() : 0;
}

std::string JsonCursor::String() const {
  return Expect(&Json::is_string, "a string") ? value_->get<std::string>() : "";
}

bool JsonCursor::is_object() const { return present() && value_->is_object(); }

std::vector<std::string> JsonCursor::Names() const {
  std::vector<std::string> names;
  if (!Expect(&Json::is_object, "a JSON object")) return names;
  for (const auto& member : value_->items()) names.push_back(member.key());
  return names;
}

uint64_t JsonCursor::LargeCount() const {
  return Expect(&Json::is_number_unsigned, "a whole number") ? value_->get<uint64_t>() : 0;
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
  if (FaultFinder finder; !Json::sax_parse(text, &finder)) {
    return absl::InvalidArgumentError(absl::StrCat("not JSON: ", finder.fault));
  }
  const Json document = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  absl::Status status;
  read(JsonCursor(&document, "", &status));
  return status;
}

}  // namespace curvesum
