#ifndef CURVESUM_TESTS_SUPPORT_CHILD_PROCESS_H_
#define CURVESUM_TESTS_SUPPORT_CHILD_PROCESS_H_

#include <functional>

namespace curvesum::testing {

// Runs `checks` in a fork of this process, and fails the test if they fail, throw or crash. Tables
// that they build end with the fork, so a program that uses the library only in this way starts
// each time with none.
void CheckInChildProcess(const std::function<void()>& checks);

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_SUPPORT_CHILD_PROCESS_H_
