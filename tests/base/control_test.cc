#include "curvesum/base/control.h"

#include <array>
#include <latch>

#include "absl/status/status.h"
#include "gmock/gmock.h"

namespace curvesum {
namespace {

// Short work sends the helper to rest, and work that waits for the other side needs it again.
TEST(Control, RunsEachSideOnceAndBothAtOnceWhenOneWaits) {
  Control control;
  std::array<int, 2> runs = {};
  for (int round = 1; round <= 2000; ++round) {
    std::latch both(2);
    const auto side = [&](int& count) {
      return [&] {
        ++count;
        if (round % 100 == 0) both.arrive_and_wait();
        return absl::OkStatus();
      };
    };
    ASSERT_TRUE(control.RunBoth(side(runs[0]), side(runs[1])).ok());
    ASSERT_THAT(runs, ::testing::Each(round));
  }
}

TEST(Control, AnErrorBesideStopsTheWorkHere) {
  Control control;
  const auto until_stopped = [&] {
    while (control.Check().ok()) {
    }
    return control.Check();
  };
  EXPECT_EQ(control.RunBoth(until_stopped, [] { return absl::NotFoundError("first"); }),
            absl::NotFoundError("first"));
}

}  // namespace
}  // namespace curvesum
