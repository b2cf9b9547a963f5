#include "curvesum/tests/support/child_process.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "gtest/gtest.h"

namespace curvesum::testing {

void CheckInChildProcess(const std::function<void()>& checks) {
  std::fflush(nullptr);  // Otherwise both processes would write what is buffered.
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    EXPECT_NO_THROW(checks());
    std::fflush(nullptr);
    _exit(::testing::Test::HasFailure() ? 1 : 0);
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  ASSERT_TRUE(WIFEXITED(status)) << "the child died of signal " << WTERMSIG(status);
  EXPECT_EQ(WEXITSTATUS(status), 0) << "a check failed in the child";
}

}  // namespace curvesum::testing
