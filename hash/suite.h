#ifndef CURVESUM_HASH_SUITE_H_
#define CURVESUM_HASH_SUITE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/curve/curve.h"

namespace curvesum {

namespace internal {
struct SuiteAccess;
}  // namespace internal

// A curve and a hash function, such as "gls254-blake3". A small value.
class Suite {
 public:
  // The default suite, gls254-blake3.
  Suite() = default;

  // Accepts "<curve>-<hash>" in any letter case, with a curve as for Curve::FromName and a hash of
  // blake3, sha256 or sha512. A bare curve means blake3, or sha512 on the 409- and 571-bit curves.
  // The error for an unknown name lists the nearest ones.
  static absl::StatusOr<Suite> FromName(std::string_view name);

  // Every suite, the default first.
  static std::vector<Suite> All();

  // The full name, in lower case.
  std::string name() const;

  Curve curve() const { return curve_; }

  // Finding a collision takes about 2^security_bits() operations.
  int security_bits() const;

  friend bool operator==(Suite, Suite) = default;

 private:
  friend struct internal::SuiteAccess;
  Suite(Curve curve, uint8_t hash) : curve_(curve), hash_(hash) {}

  Curve curve_;
  uint8_t hash_ = 0;
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_SUITE_H_
