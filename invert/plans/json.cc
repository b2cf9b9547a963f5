#include "curvesum/invert/plans/json.h"

#include <limits>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"

namespace curvesum::internal {
namespace {

using Json = nlohmann::json;

// Without exceptions, only the event interface tells where and why a text is not JSON.
struct FaultFinder : Json::json_sax_t {
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_object(size_t) override { return true; }
  bool key(string_t&) override { return true; }
  bool end_object() override { return true; }
  bool start_array(size_t) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    const std::string_view message = error.what();
    fault = message.substr(message.find("] ") + 2, 200);  // after "[json.exception.NAME] "
    return false;
  }

  std::string fault;
};

// The one of `choices` that has the name at `cursor`.
template <class Choices>
auto ReadChoice(const JsonCursor& cursor, const Choices& choices) {
  const std::string name = cursor.String();
  std::vector<std::string_view> names;
  for (const auto choice : choices) {
    if (NameOf(choice) == name) return choice;
    names.push_back(NameOf(choice));
  }
  cursor.Refuse(absl::StrCat("\"", absl::CHexEscape(name.substr(0, 64)), "\" is not one of ",
                             absl::StrJoin(names, ", ")));
  return choices[0];
}

std::vector<Backend> NativeBackends() {
  std::vector<Backend> backends;
  for (int i = 0; i < kBackendCount; ++i) {
    const auto backend = static_cast<Backend>(i);
    if (SourceOf(backend) == backend) backends.push_back(backend);
  }
  return backends;
}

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

PlanKey JsonCursor::Key() const {
  const PlanKey key = {.backend = ReadChoice((*this)["backend"], NativeBackends()),
                       .m = (*this)["field"].Count(),
                       .use = ReadChoice((*this)["use"], kPlanUses)};
  if (const absl::Status status = CheckField(key.m); !status.ok()) {
    (*this)["field"].Refuse(status.message());
  }
  return key;
}

absl::Status ReadJson(std::string_view text, JsonFormat format,
                      const std::function<void(const JsonCursor&)>& read) {
  // The parser would take a NUL for the end of the text.
  if (const size_t at = text.find('\0'); at != std::string_view::npos) {
    return absl::InvalidArgumentError(absl::StrCat("not JSON: a NUL at offset ", at));
  }
  const Json document = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (document.is_discarded()) {
    FaultFinder finder;
    Json::sax_parse(text, &finder);
    return absl::InvalidArgumentError(absl::StrCat("not JSON: ", finder.fault));
  }
  absl::Status status;
  const JsonCursor root(&document, "", &status);
  if (root["format"].String() != format.name) {
    return absl::InvalidArgumentError(
        absl::StrCat("the wrong kind of file: its \"format\" must be \"", format.name, "\""));
  }
  if (const int version = root["format_version"].Count(); version != format.version) {
    root["format_version"].Refuse(
        absl::StrCat("this program reads version ", format.version, ", not ", version));
  }
  if (status.ok()) read(root);
  return status;
}

std::string JsonString(std::string_view text) {
  return Json(text).dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string JsonNumber(double value) { return Json(value).dump(); }

std::string JsonMembers(JsonFormat format) {
  return absl::StrCat(R"("format": ")", format.name, R"(", "format_version": )", format.version);
}

std::string JsonMembers(const PlanKey& key) {
  return absl::StrCat(R"("backend": ")", NameOf(key.backend), R"(", "field": )", key.m,
                      R"(, "use": ")", NameOf(key.use), "\"");
}

}  // namespace curvesum::internal
