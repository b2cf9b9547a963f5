#include <pthread.h>

#include <functional>

#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/scalar.h"
#include "curvesum/curve/multiply.h"
#include "curvesum/field/internal/memory.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"

namespace curvesum {
namespace {

// What `work` leaves on a stack of its own.
std::string StackAfter(std::function<void()> work) {
  const internal::MapMemory stack(size_t{4} << 20);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), size_t{4} << 20);
  struct Job {
    std::function<void()> work;
    std::string copy;
  } job = {std::move(work), std::string(size_t{128} << 10, '\0')};
  const auto run = [](void* argument) -> void* {
    Job& job = *static_cast<Job*>(argument);
    job.work();
    // Copied here and with no call, before the thread's exit overwrites any of it.
    const auto* top = static_cast<const volatile char*>(__builtin_frame_address(0));
    char* out = job.copy.data();
    for (const volatile char* at = top - job.copy.size(); at < top; ++at) *out++ = *at;
    return nullptr;
  };
  pthread_t thread;
  CURVESUM_CHECK(pthread_create(&thread, &attributes, run, &job) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return job.copy;
}

class WipeTest : public testing::BackendTest {};
CURVESUM_TEST_IN(WipeTest, testing::EveryCurve());

TEST_P(WipeTest, LeavesNoScalarOnTheStack) {
  const Curve curve = internal::CurveAccess::CurveOf(spec());
  testing::Random random(1);
  const std::string k = testing::RandomMessages(random, 1, 64, 64)[0];
  const internal::ScalarRing& ring = internal::ScalarRing::For(spec());
  const auto leaks = [&](auto multiply) {
    EXPECT_TRUE(multiply().ok());
    const std::string stack = StackAfter([&] { multiply().IgnoreError(); });
    for (const internal::Words& secret : {ring.Reduce(k), ring.Complement(ring.Reduce(k))}) {
      for (const uint64_t& word : std::span(secret.word, 2)) {
        if (stack.find(std::string_view(reinterpret_cast<const char*>(&word), 8)) != stack.npos)
          return true;
      }
    }
    return false;
  };
  const Point g = Point::Generator(curve);
  EXPECT_FALSE(leaks([&] { return Multiply(g, k); }));
  EXPECT_FALSE(leaks([&] { return MultiplyGenerator(curve, k); }));
  // The search does find a scalar that is not wiped.
  EXPECT_TRUE(leaks([&] { return MultiplyGeneratorVartime(curve, k); }));
}

}  // namespace
}  // namespace curvesum
