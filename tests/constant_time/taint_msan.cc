#include <sanitizer/allocator_interface.h>
#include <sanitizer/msan_interface.h>

#include "curvesum/field/internal/secrets.h"
#include "curvesum/tests/constant_time/taint.h"
#include "gtest/gtest.h"

namespace {

size_t reports = 0;

// A prebuilt function does not clear the marks that an earlier test left where its frame now lies,
// and a copy out of that frame would pass them on to public values, such as a curve's generator.
class StackCleaner : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override {
    char stack[1 << 20];
    __msan_unpoison(stack, sizeof stack);
  }
};

[[maybe_unused]] const bool kCleansStack = [] {
  testing::UnitTest::GetInstance()->listeners().Append(new StackCleaner);
  return true;
}();

}  // namespace

// The libraries are prebuilt without MemorySanitizer, and so what they write never counts as
// initialised. Nothing but secrets may start out otherwise.
extern "C" const char* __msan_default_options() {
  return "poison_in_malloc=0:poison_in_free=0:poison_in_dtor=0:halt_on_error=0:exitcode=0";
}

// Likewise, a block must lose the marks of the secret that it held before.
extern "C" void __sanitizer_malloc_hook(const volatile void* block, size_t size) {
  __msan_unpoison(block, size);
}

extern "C" void __sanitizer_report_error_summary(const char* /*summary*/) { ++reports; }

namespace curvesum::testing {

void Taint(std::span<const std::byte> secret) { __msan_poison(secret.data(), secret.size()); }

bool IsTainted(std::span<const std::byte> bytes) {
  return __msan_test_shadow(bytes.data(), bytes.size()) >= 0;
}

size_t Reports() { return reports; }

// It has no rule for GFNI, and so reports every use. Its rule for integer products, of which the
// portable multiplier is made, loses marks.
bool CanFollow(internal::Backend backend) {
  return backend != internal::Backend::avx512 && backend != internal::Backend::portable;
}

bool CanFollowSha2() { return false; }

}  // namespace curvesum::testing

void curvesum::internal::MarkSecret(const void* bytes, size_t size) {
  testing::Taint({static_cast<const std::byte*>(bytes), size});
}

void curvesum::internal::MarkPublic(const void* bytes, size_t size) {
  __msan_unpoison(bytes, size);
}
