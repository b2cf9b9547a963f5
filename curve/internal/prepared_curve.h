#ifndef CURVESUM_CURVE_INTERNAL_PREPARED_CURVE_H_
#define CURVESUM_CURVE_INTERNAL_PREPARED_CURVE_H_

#include <bit>
#include <cstddef>

#include "curvesum/curve/internal/curves.h"
#include "curvesum/curve/internal/kernels.h"
#include "curvesum/field/internal/field.h"

namespace curvesum::internal {

// A curve that is ready to compute on: its constants, with one back end's kernels of one width.
class PreparedCurve {
 public:
  // Made on first use and kept. `spec` is one of Curves(), and the back end has its field.
  static const PreparedCurve& For(const CurveSpec& spec, Backend backend, Width width);
  const PreparedCurve& WithWidth(Width width) const { return For(*spec_, field_.backend(), width); }

  const CurveSpec& spec() const { return *spec_; }
  // GF(2^127) for gls254.
  const Field& base_field() const { return field_; }
  const CurveKernels& kernels() const { return *kernels_; }
  const CurveConstants& constants() const { return constants_; }
  Width width() const { return lanes_ == 1 ? Width::kSingle : Width::kLanes; }
  size_t lanes() const { return lanes_; }
  size_t PacksFor(size_t count) const { return (count + lanes_ - 1) >> std::countr_zero(lanes_); }

 private:
  PreparedCurve(const CurveSpec& spec, Backend backend, Width width);

  const CurveSpec* spec_;
  Field field_;
  const CurveKernels* kernels_;
  size_t lanes_;
  CurveConstants constants_;
};

// A coordinate from the spec.bytes() bytes that the specification stores. Any spare bits stay as
// they are, and HasSpareBits finds them.
Words ReadCoordinate(const CurveSpec& spec, const char* bytes);
bool HasSpareBits(const CurveSpec& spec, const Words& value);

// A coordinate from the table of curves.
Words CoordinateFromHex(const CurveSpec& spec, std::string_view hex);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_PREPARED_CURVE_H_
