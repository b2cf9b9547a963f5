#include "curvesum/field/internal/check.h"

#include <cstdio>
#include <cstdlib>

namespace curvesum::internal {

void Die(const char* message) {
  std::fprintf(stderr, "curvesum: %s\n", message);
  std::abort();
}

}  // namespace curvesum::internal
