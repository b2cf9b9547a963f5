#ifndef CURVESUM_FIELD_INTERNAL_FIELD_H_
#define CURVESUM_FIELD_INTERNAL_FIELD_H_

#include <cstdint>
#include <string_view>

#include "curvesum/field/internal/dispatch.h"
#include "curvesum/field/internal/fields.h"
#include "curvesum/field/internal/kernels.h"

namespace curvesum::internal {

// GF(2^m) with m chosen at run time, one element at a time, for code outside the kernels. Results
// are canonical, and the arithmetic is constant-time. A small value.
class Field {
 public:
  // Requires HasField(backend, m).
  Field(Backend backend, int m)
      : backend_(backend), m_(m), kernels_(&FieldKernelsFor(backend, m, Width::kSingle)) {}

  int m() const { return m_; }
  Backend backend() const { return backend_; }

  Words Multiply(const Words& a, const Words& b) const;
  // a^(2^times), by repeated squaring.
  Words Square(const Words& a, int times = 1) const;
  Words SquareRoot(const Words& a) const;
  bool Trace(const Words& a) const;
  // The sum of a^(4^i) for i from 0 to (m - 1) / 2. It solves s^2 + s = a + Tr(a).
  Words HalfTrace(const Words& a) const;

  // The matrices of the last two, in the array_form of this back end's kernels of that width.
  // Each is built on first use and kept. In kNibbles the half-trace is for SolveByFolding.
  const void* SquareRootMatrix(Width width) const;
  const void* HalfTraceMatrix(Width width) const;

 private:
  Backend backend_;
  int m_;
  const FieldKernels* kernels_;
};

// z^i.
Words Monomial(int i);

// Writes the low `size` bytes of `value`, the most significant first.
void ToBigEndian(const Words& value, int size, char* out);

// Requires bytes.size() <= 8 * kMaxWords.
Words FromBigEndian(std::string_view bytes);

// Whether `value` has no bit at or above m.
bool FitsField(const Words& value, int m);

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_FIELD_H_
