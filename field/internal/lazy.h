#ifndef CURVESUM_FIELD_INTERNAL_LAZY_H_
#define CURVESUM_FIELD_INTERNAL_LAZY_H_

#include <atomic>
#include <mutex>

namespace curvesum::internal {

// A value for a static variable: built on first use, so that start-up pays only for what a program
// needs, and never destroyed, so that it serves until the last thread ends.
template <class T>
class Lazy {
 public:
  // `build` returns a T, and runs once however many threads ask. If it throws, the next call tries
  // again.
  template <class Build>
  const T& Get(Build build) {
    const T* value = value_.load(std::memory_order_acquire);
    return value != nullptr ? *value : BuildOnce(build);
  }

 private:
  template <class Build>
  __attribute__((noinline)) const T& BuildOnce(Build build) {
    const std::scoped_lock lock(mutex_);
    if (value_.load(std::memory_order_relaxed) == nullptr) {
      value_.store(new T(build()), std::memory_order_release);
    }
    return *value_.load(std::memory_order_relaxed);
  }

  std::atomic<const T*> value_{nullptr};
  // std::call_once is not used, because with some C libraries it hangs after an exception.
  std::mutex mutex_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_LAZY_H_
