#include "curvesum/curve/internal/prepared_curve.h"

#include <cstring>
#include <string>

#include "absl/strings/escaping.h"
#include "curvesum/field/internal/lazy.h"
#include "curvesum/invert/internal/inverter.h"

namespace curvesum::internal {

CURVESUM_DEFINE_TABLE_FINDER(FindCurveKernels, PerField<CurveKernels>, kCurveKernels)

const PreparedCurve& PreparedCurve::For(const CurveSpec& spec, Backend backend, Width width) {
  static Lazy<PreparedCurve> curves[kCurveCount][kBackendCount][2];
  return curves[&spec - Curves().data()][static_cast<int>(backend)][static_cast<int>(width)].Get(
      [&] { return PreparedCurve(spec, backend, width); });
}

PreparedCurve::PreparedCurve(const CurveSpec& spec, Backend backend, Width width)
    : spec_(&spec), field_(backend, spec.m) {
  const PerField<CurveKernels>* kernels = FindCurveKernels(backend);
  CURVESUM_CHECK(kernels != nullptr);
  kernels_ = &kernels->For(spec.m, width);

  const Inverter& single = Inverter::For(backend, spec.m, PlanUse::kConstantTime);
  const Inverter& inverter =
      width == Width::kSingle ? single : Inverter::For(backend, spec.m, PlanUse::kLanes);
  lanes_ = inverter.lanes();
  const auto inverse_of = [&](uint64_t polynomial) {
    Words value = {{polynomial}};
    single.Invert(value.word, value.word);
    return value;
  };

  const Words a = CoordinateFromHex(spec, spec.a);
  const Words b = CoordinateFromHex(spec, spec.b);
  // On gls254, b lies in the base field, and the trace of a0 + a1 u is that of a1.
  CURVESUM_CHECK(FitsField(b, spec.m));
  const Words sqrt_b = field_.Square(b, spec.m - 1);
  constants_ = {
      .a = a,
      .b = b,
      .sqrt_b = sqrt_b,
      .inverse_d = inverse_of(0b111),
      .t_scale = field_.Multiply(sqrt_b, inverse_of(0b110)) ^ sqrt_b,
      .trace_a = field_.Trace(spec.quadratic() ? Words{{a.word[2], a.word[3]}} : a),
      .cofactor = spec.cofactor,
      .inversion = &inverter.program(),
      .half_trace = field_.HalfTraceMatrix(width),
  };
}

Words ReadCoordinate(const CurveSpec& spec, const char* bytes) {
  if (!spec.quadratic()) return FromBigEndian(std::string_view(bytes, spec.bytes()));
  Words value;
  std::memcpy(value.word, bytes, spec.bytes());
  return value;
}

bool HasSpareBits(const CurveSpec& spec, const Words& value) {
  return spec.quadratic() ? (value.word[1] | value.word[3]) >> 63 != 0 : !FitsField(value, spec.m);
}

Words CoordinateFromHex(const CurveSpec& spec, std::string_view hex) {
  std::string bytes;
  CURVESUM_CHECK(absl::HexStringToBytes(hex, &bytes) &&
                 static_cast<int>(bytes.size()) == spec.bytes());
  return ReadCoordinate(spec, bytes.data());
}

}  // namespace curvesum::internal
