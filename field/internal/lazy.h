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
  // `build` returns a T, and runs once however many threads ask.
  template <class Build>
  const T& Get(Build build) {
    const T* value = value_.load(std::memory_order_acquire);
    if (value != nullptr) return *value;
    std::call_once(once_, [&] { value_.store(new T(build()), std::memory_order_release); });
    return *value_.load(std::memory_order_acquire);
  }

 private:
  std::atomic<const T*> value_{nullptr};
  std::once_flag once_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_LAZY_H_
