// Marks secrets as uninitialised, so that valgrind's Memcheck or MemorySanitizer reports each
// branch and each address that depends on them.

#ifndef CURVESUM_TESTS_CONSTANT_TIME_TAINT_H_
#define CURVESUM_TESTS_CONSTANT_TIME_TAINT_H_

#include <cstddef>
#include <span>

#include "curvesum/field/internal/dispatch.h"

namespace curvesum::testing {

void Taint(std::span<const std::byte> secret);

// Whether any bit of `bytes` depends on a secret.
bool IsTainted(std::span<const std::byte> bytes);

// The reports so far.
size_t Reports();

// Whether this tool can follow a secret through that back end.
bool CanFollow(internal::Backend backend);

// Whether it can follow one through OpenSSL's SHA-2.
bool CanFollowSha2();

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_CONSTANT_TIME_TAINT_H_
