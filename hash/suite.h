#ifndef CURVESUM_HASH_SUITE_H_
#define CURVESUM_HASH_SUITE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace curvesum {

namespace internal {
struct SuiteAccess;
}  // namespace internal

// A curve and a hash function, such as "gls254-blake3". A small value.
class Suite {
 public:
  // The default suite, gls254-blake3.
  Suite() = default;

  // Accepts a full name or a bare curve name, in any letter case.
  static absl::StatusOr<Suite> FromName(std::string_view name);

  // Every suite, the default first.
  static std::vector<Suite> All();

  // The full name, in lower case.
  std::string name() const;

  // Finding a collision takes about 2^security_bits() operations.
  int security_bits() const;

  friend bool operator==(Suite, Suite) = default;

 private:
  friend struct internal::SuiteAccess;
  Suite(uint8_t curve, uint8_t hash) : curve_(curve), hash_(hash) {}

  uint8_t curve_ = 0;
  uint8_t hash_ = 0;
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_SUITE_H_
