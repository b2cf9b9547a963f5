#ifndef CURVESUM_INPUT_WORKERS_H_
#define CURVESUM_INPUT_WORKERS_H_

#include <functional>

#include "absl/status/status.h"

namespace curvesum::input {

// Reading is serial, so more threads than this would only take memory.
inline constexpr int kMaxThreads = 64;

// Does one piece of a job, if any is left, and returns whether there may be more.
using Step = std::function<bool()>;

// Repeats steps on the calling thread, and on up to `threads` - 1 others, until each has returned
// false. `new_step` is called on the calling thread, once for each thread. Threads start one by one
// as the job goes on, so a short job starts none. Fails only if a step runs out of memory.
absl::Status RunSteps(int threads, const std::function<Step()>& new_step);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_WORKERS_H_
