// Every method of scalar multiplication, those that lose included, for benchmarks and tests.

#ifndef CURVESUM_BENCH_CURVE_METHODS_H_
#define CURVESUM_BENCH_CURVE_METHODS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/curve/internal/scalar.h"

namespace curvesum::bench {

// What a method computes. G is the generator, for which it may keep a table.
enum class Form : uint8_t { kP, kG, kGPlusLQ, kPPlusLQ };

struct Operands {
  internal::ScalarWords k, l;
  internal::AffinePoint p, q;
};

using Multiplier = std::function<internal::AffinePoint(const Operands&)>;

struct Method {
  std::string name;  // such as "kP.tau.w5.s2"
  Form form;
  // Builds the tables, which the result owns.
  std::function<Multiplier()> make;
};

// Those that apply to a curve of Width::kSingle.
std::vector<Method> MethodsOf(const internal::PreparedCurve& curve);

}  // namespace curvesum::bench

#endif  // CURVESUM_BENCH_CURVE_METHODS_H_
