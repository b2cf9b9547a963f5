// Fixtures that run a test on every back end.
//
// A test runs on each back end that the CPU supports, and on each emulated one. One that cannot run
// has no test case, so it never looks like a pass, and tests/field/backend_test.cc fails unless
// every x86 back end's source runs one way or the other. tests/cpus runs `neon`.

#ifndef CURVESUM_TESTS_SUPPORT_BACKENDS_H_
#define CURVESUM_TESTS_SUPPORT_BACKENDS_H_

#include <string>
#include <string_view>
#include <vector>

#include "curvesum/curve/internal/curves.h"
#include "curvesum/field/internal/dispatch.h"
#include "gtest/gtest.h"

namespace curvesum::testing {

struct Setting {
  internal::Backend backend;
  int m = 0;                                   // for tests of a field or a curve
  const internal::CurveSpec* curve = nullptr;  // for tests of a curve
};

std::vector<Setting> EveryBackend();
// Each back end with each field or curve that this build gives it.
std::vector<Setting> EveryField();
std::vector<Setting> EveryCurve();
// Whether the active back end has the curve of this name.
bool IsInThisBuild(std::string_view curve);

std::string SettingName(const ::testing::TestParamInfo<Setting>& info);

// Makes the setting's back end the active one.
class BackendTest : public ::testing::TestWithParam<Setting> {
 protected:
  internal::Backend backend() const { return GetParam().backend; }
  int m() const { return GetParam().m; }
  const internal::CurveSpec& spec() const { return *GetParam().curve; }
  // Slow back ends get fewer random cases.
  bool slow() const { return backend() <= internal::Backend::portable; }

 private:
  internal::ScopedBackend scoped_{GetParam().backend};
};

}  // namespace curvesum::testing

// Runs the TEST_P cases of the fixture `Name` in each of `settings`.
#define CURVESUM_TEST_IN(Name, settings) \
  INSTANTIATE_TEST_SUITE_P(, Name, ::testing::ValuesIn(settings), ::curvesum::testing::SettingName)

#endif  // CURVESUM_TESTS_SUPPORT_BACKENDS_H_
