// Checks of our own, since the prebuilt Abseil needs NDEBUG, which turns assert off.

#ifndef CURVESUM_FIELD_INTERNAL_CHECK_H_
#define CURVESUM_FIELD_INTERNAL_CHECK_H_

namespace curvesum::internal {

[[noreturn]] void Die(const char* message);

}  // namespace curvesum::internal

#define CURVESUM_STRINGIFY_(x) #x
#define CURVESUM_STRINGIFY(x) CURVESUM_STRINGIFY_(x)

// Aborts if a contract is broken, in every build: to stop is better than a wrong digest.
#define CURVESUM_CHECK(condition)           \
  ((condition) ? void()                     \
               : ::curvesum::internal::Die( \
                     __FILE__ ":" CURVESUM_STRINGIFY(__LINE__) ": check failed: " #condition))

#endif  // CURVESUM_FIELD_INTERNAL_CHECK_H_
