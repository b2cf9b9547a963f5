#include "curvesum/input/workers.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <list>
#include <new>
#include <utility>

#include "curvesum/base/status.h"

namespace curvesum::input {
namespace {

// The calling thread does this many steps before it starts another thread.
constexpr int kStepsAlone = 2;

template <typename Work>
void NoteOutOfMemory(std::atomic<bool>& out_of_memory, Work work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    out_of_memory = true;
  }
}

// A thread that works on a job until its end. If the system refuses to start it, the others do its
// share.
class Worker {
 public:
  Worker(Step step, std::atomic<bool>& out_of_memory)
      : step_(std::move(step)),
        out_of_memory_(out_of_memory),
        started_(pthread_create(&id_, nullptr, Run, this) == 0) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (started_) pthread_join(id_, nullptr);
  }

 private:
  static void* Run(void* self) {
    const Worker& worker = *static_cast<Worker*>(self);
    NoteOutOfMemory(worker.out_of_memory_, [&] {
      while (!worker.out_of_memory_ && worker.step_()) {
      }
    });
    return nullptr;
  }

  Step step_;
  std::atomic<bool>& out_of_memory_;
  pthread_t id_{};
  bool started_;
};

}  // namespace

absl::Status RunSteps(int threads, const std::function<Step()>& new_step) {
  std::atomic<bool> out_of_memory = false;
  std::list<Worker> workers;
  const int max_workers = std::min(threads, kMaxThreads) - 1;
  NoteOutOfMemory(out_of_memory, [&] {
    const Step step = new_step();
    for (int64_t steps = 1; !out_of_memory && step(); ++steps) {
      if (steps >= kStepsAlone && std::ssize(workers) < max_workers) {
        workers.emplace_back(new_step(), out_of_memory);
      }
    }
  });
  workers.clear();
  return out_of_memory ? OutOfMemory() : absl::OkStatus();
}

}  // namespace curvesum::input
