#ifndef CURVESUM_TESTS_INVERT_PLANS_SUPPORT_H_
#define CURVESUM_TESTS_INVERT_PLANS_SUPPORT_H_

#include <cstdlib>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "gtest/gtest.h"

namespace curvesum::testing {

inline ::testing::AssertionResult Refused(const absl::Status& status, std::string_view cause) {
  if (!status.ok() && status.message().find(cause) != std::string_view::npos) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "expected \"" << cause << "\", but got " << status;
}

// A new, empty folder for the running test, with no final slash.
inline std::string NewFolder() {
  std::string folder = ::testing::TempDir() + "/folder XXXXXX";
  EXPECT_NE(mkdtemp(folder.data()), nullptr);
  return folder;
}

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_INVERT_PLANS_SUPPORT_H_
