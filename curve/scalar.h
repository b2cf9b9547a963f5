#ifndef CURVESUM_CURVE_SCALAR_H_
#define CURVESUM_CURVE_SCALAR_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/curve/curve.h"

namespace curvesum {

// An integer modulo the order n of a curve. A value, which is wiped when it is destroyed. No branch
// or address depends on it.
class Scalar {
 public:
  // Zero, by default on gls254.
  Scalar() = default;
  explicit Scalar(Curve curve) : curve_(curve) {}
  Scalar(const Scalar&) = default;
  Scalar& operator=(const Scalar&) = default;
  ~Scalar();

  // Any but zero, with equal chances. Fails if the operating system gives no random bytes.
  static absl::StatusOr<Scalar> Random(Curve curve);
  // Reads what Encode writes. Fails on another length, and on a value of n or more.
  static absl::StatusOr<Scalar> Decode(Curve curve, std::string_view bytes);
  // Big-endian bytes of any length, modulo n.
  static Scalar Reduce(Curve curve, std::string_view bytes);

  // As many big-endian bytes as n has. They are the caller's to wipe.
  std::string Encode() const;

  Curve curve() const { return curve_; }
  bool is_zero() const { return *this == Scalar(curve_); }

  // These fail if the curves differ.
  absl::StatusOr<Scalar> Add(const Scalar& other) const;
  absl::StatusOr<Scalar> Multiply(const Scalar& other) const;
  Scalar operator-() const;
  // Zero for zero.
  Scalar Inverse() const;

  // Scalars of different curves are never equal.
  bool operator==(const Scalar& other) const;

 private:
  friend struct internal::CurveAccess;

  std::array<uint64_t, 9> words_ = {};
  Curve curve_;
};

}  // namespace curvesum

#endif  // CURVESUM_CURVE_SCALAR_H_
