#ifndef CURVESUM_CURVE_CURVE_H_
#define CURVESUM_CURVE_CURVE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace curvesum {

namespace internal {
struct CurveAccess;
}  // namespace internal

// One of the 15 curves of docs/spec.md. A small value.
class Curve {
 public:
  // gls254.
  Curve() = default;

  // Accepts the names of the specification and NIST's, such as "K-283", in any letter case.
  static absl::StatusOr<Curve> FromName(std::string_view name);

  // Every curve, gls254 first.
  static std::vector<Curve> All();

  // The name in the specification, such as "sect283k1".
  std::string_view name() const;

  // The prime order n of the group of its points, in big-endian bytes.
  std::string order() const;

  friend bool operator==(Curve, Curve) = default;

 private:
  friend struct internal::CurveAccess;
  explicit Curve(uint8_t index) : index_(index) {}

  uint8_t index_ = 0;
};

}  // namespace curvesum

#endif  // CURVESUM_CURVE_CURVE_H_
