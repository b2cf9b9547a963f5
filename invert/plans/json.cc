#include "curvesum/invert/plans/json.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"

namespace curvesum::internal {
namespace {

using Json = nlohmann::json;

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

PlanKey ReadKey(const JsonCursor& entry) {
  const PlanKey key = {.backend = ReadChoice(entry["backend"], NativeBackends()),
                       .m = entry["field"].Count(),
                       .use = ReadChoice(entry["use"], kPlanUses)};
  if (const absl::Status status = CheckField(key.m); !status.ok()) {
    entry["field"].Refuse(status.message());
  }
  return key;
}

absl::Status ReadJson(std::string_view text, JsonFormat format,
                      const std::function<void(const JsonCursor&)>& read) {
  bool right_kind = true;
  const absl::Status status = ParseJson(text, [&](const JsonCursor& root) {
    right_kind = root["format"].String() == format.name;
    root.ExpectVersion(format.version);
    if (right_kind && !root.failed()) read(root);
  });
  if (right_kind) return status;
  return absl::InvalidArgumentError(
      absl::StrCat("the wrong kind of file: its \"format\" must be \"", format.name, "\""));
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
