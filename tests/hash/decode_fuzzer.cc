// Any bytes as a point and as a digest. The first byte picks the curve. What is accepted must lie
// in the subgroup and have no other spelling, and on the SEC curves OpenSSL must give the same
// verdict, so a valid point that is refused shows too.

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "curvesum/bench/curve/openssl_curve.h"
#include "curvesum/curve/multiply.h"
#include "curvesum/hash/digest.h"
#include "curvesum/tests/fuzz/fuzz.h"

namespace curvesum::testing {
namespace {

bool OpenSslAccepts(Curve curve, std::string_view bytes) {
  const bool hybrid = bytes.starts_with('\6') || bytes.starts_with('\7');
  const bench::OpenSslCurve peer(curve.name());
  const bench::OpenSslCurve::Point p = peer.TryDecode(bytes);
  if (hybrid || p == nullptr) return false;
  // Its ladder cannot take the point of order 2.
  if (peer.IsIdentity(peer.Add(p, p))) return peer.IsIdentity(p);
  return peer.IsIdentity(peer.Multiply(p, peer.NumberOf(curve.order())));
}

void FuzzPoint(Curve curve, std::string_view bytes) {
  const absl::StatusOr<Point> point = Point::Decode(curve, bytes);
  const bool sec = curve != Curve();
  const bool compressed = !sec || !bytes.starts_with('\4');
  if (sec) CURVESUM_CHECK(point.ok() == OpenSslAccepts(curve, bytes));
  const absl::StatusOr<Digest> digest = Digest::FromBytes(*Suite::FromName(curve.name()), bytes);
  CURVESUM_CHECK(digest.ok() == (point.ok() && compressed));
  if (digest.ok()) CURVESUM_CHECK(Digest::Parse(digest->ToString()) == digest);
  if (!point.ok()) return;
  CURVESUM_CHECK((compressed ? point->Encode() : *point->EncodeUncompressed()) == bytes);
  std::string order_less_one = curve.order();
  order_less_one.back() ^= 1;
  CURVESUM_CHECK(*Multiply(*point, order_less_one) == -*point);
}

void FuzzDigestText(std::string_view text) {
  const absl::StatusOr<Digest> digest = Digest::Parse(text);
  if (!digest.ok()) return;
  CURVESUM_CHECK(digest->ToString() == absl::AsciiStrToLower(absl::StripAsciiWhitespace(text)));
  FuzzPoint(digest->suite().curve(), digest->bytes());
}

}  // namespace

void Fuzz(std::string_view input) {
  static const std::vector<Curve> curves = Curve::All();
  const Curve curve = curves[TakeByte(input) % curves.size()];
  if (!MayNameMissingCurve(curve.name())) FuzzPoint(curve, input);
  if (!MayNameMissingCurve(input)) FuzzDigestText(input);
}

}  // namespace curvesum::testing
