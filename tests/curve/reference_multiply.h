#ifndef CURVESUM_TESTS_CURVE_REFERENCE_MULTIPLY_H_
#define CURVESUM_TESTS_CURVE_REFERENCE_MULTIPLY_H_

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "curvesum/bench/curve/openssl_curve.h"
#include "curvesum/curve/internal/point_bytes.h"
#include "curvesum/tests/curve/slow_curve.h"

namespace curvesum::testing {

// kP for a big-endian k of any length: OpenSSL's on a SEC curve, and the textbook's on gls254. The
// answers are kept, since every back end asks for the same ones.
inline internal::AffinePoint ReferenceMultiply(const internal::CurveSpec& spec,
                                               const internal::AffinePoint& p, std::string_view k) {
  static std::map<std::string, internal::AffinePoint> known;
  std::string key(reinterpret_cast<const char*>(&p), sizeof p);
  const auto [entry, is_new] = known.try_emplace(key.append(spec.name).append(k));
  internal::AffinePoint& product = entry->second;
  if (!is_new) return product;

  if (spec.quadratic()) {
    const SlowCurve slow(internal::PreparedCurve::For(spec, internal::SupportedBackends().back(),
                                                      internal::Width::kSingle));
    for (const char byte : k)
      product = slow.Add(slow.Times(256, product), slow.Times(static_cast<uint8_t>(byte), p));
    return product;
  }
  const bench::OpenSslCurve peer(spec.name);
  const std::string bytes = peer.Encode(
      peer.Multiply(peer.Decode(EncodeUncompressed(spec, p)), bench::OpenSslCurve::NumberOf(k)),
      POINT_CONVERSION_UNCOMPRESSED);
  if (bytes.size() > 1)
    product = {ReadCoordinate(spec, &bytes[1]), ReadCoordinate(spec, &bytes[1 + spec.bytes()])};
  return product;
}

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_CURVE_REFERENCE_MULTIPLY_H_
