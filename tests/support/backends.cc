#include "curvesum/tests/support/backends.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace curvesum::testing {

std::vector<Setting> EveryBackend() {
  std::vector<Setting> settings;
  for (const internal::Backend backend : internal::SupportedBackends())
    settings.push_back({backend});
  return settings;
}

std::vector<Setting> EveryField() {
  std::vector<Setting> settings;
  for (const internal::Backend backend : internal::SupportedBackends()) {
    for (const internal::FieldSpec& field : internal::kFields) {
      if (HasField(backend, field.m)) settings.push_back({backend, field.m});
    }
  }
  return settings;
}

std::vector<Setting> EveryCurve() {
  std::vector<Setting> settings;
  for (const Setting& field : EveryField()) {
    for (const internal::CurveSpec& curve : internal::Curves()) {
      if (curve.m == field.m) settings.push_back({field.backend, field.m, &curve});
    }
  }
  return settings;
}

bool IsInThisBuild(std::string_view curve) {
  return std::ranges::any_of(internal::Curves(), [&](const internal::CurveSpec& spec) {
    return spec.name == curve && HasField(internal::ActiveBackendOrDie(), spec.m);
  });
}

std::string SettingName(const ::testing::TestParamInfo<Setting>& info) {
  std::string name = absl::StrReplaceAll(NameOf(info.param.backend), {{"-", "_"}});
  if (info.param.curve != nullptr) return absl::StrCat(name, "_", info.param.curve->name);
  return info.param.m == 0 ? name : absl::StrCat(name, "_", info.param.m);
}

}  // namespace curvesum::testing
