#include "curvesum/curve/internal/point_bytes.h"

#include <algorithm>
#include <cstring>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace curvesum::internal {
namespace {

// The first bytes of SEC 1.
constexpr char kIdentity = 0;
constexpr char kCompressedEven = 2;
constexpr char kCompressedOdd = 3;
constexpr char kUncompressed = 4;

template <class... Parts>
absl::Status Refuse(const CurveSpec& spec, const Parts&... why) {
  return absl::InvalidArgumentError(absl::StrCat("not a ", spec.name, " point: ", why...));
}

// Completes and checks what was read, which is a whole point unless `compressed`.
absl::StatusOr<AffinePoint> Validate(const PreparedCurve& curve, AffinePoint point,
                                     bool compressed) {
  const CurveSpec& spec = curve.spec();
  if (HasSpareBits(spec, point.x) || HasSpareBits(spec, point.y))
    return Refuse(spec, "a spare bit is set");
  const int n = spec.words();
  uint64_t words[2 * kMaxWords];
  std::copy_n(point.x.word, n, words);
  std::copy_n(point.y.word, n, words + n);
  const void* square_root =
      spec.quadratic() ? curve.base_field().SquareRootMatrix(Width::kSingle) : nullptr;
  const Verdict verdict = compressed
                              ? curve.kernels().decompress(curve.constants(), square_root, words)
                              : curve.kernels().check(curve.constants(), words);
  if (verdict == Verdict::kOffCurve) return Refuse(spec, "it is not on the curve");
  if (verdict == Verdict::kOutsideSubgroup)
    return Refuse(spec, "it is outside the prime-order subgroup");
  std::copy_n(words, n, point.x.word);
  std::copy_n(words + n, n, point.y.word);
  return point;
}

absl::Status CheckSize(const CurveSpec& spec, std::string_view bytes, size_t expected) {
  if (bytes.size() == expected) return absl::OkStatus();
  return Refuse(spec, "its length in bytes is ", bytes.size(), ", not ", expected);
}

absl::StatusOr<AffinePoint> DecodeSec(const PreparedCurve& curve, std::string_view bytes,
                                      PointForms forms) {
  const CurveSpec& spec = curve.spec();
  const char form = bytes.empty() ? kCompressedEven : bytes[0];
  const bool compressed = form == kCompressedEven || form == kCompressedOdd;
  if (form == kUncompressed && forms == PointForms::kCompressed) {
    return Refuse(spec, "the uncompressed form is not allowed here");
  }
  if (!compressed && form != kIdentity && form != kUncompressed) {
    return Refuse(spec, "no form starts with the byte ",
                  absl::Hex(static_cast<uint8_t>(form), absl::kZeroPad2));
  }
  const size_t coordinates = form == kIdentity ? 0 : compressed ? 1 : 2;
  if (absl::Status s = CheckSize(spec, bytes, 1 + coordinates * spec.bytes()); !s.ok()) return s;
  if (form == kIdentity) return AffinePoint{};
  const Words y =
      compressed ? Words{{form == kCompressedOdd}} : ReadCoordinate(spec, &bytes[1 + spec.bytes()]);
  return Validate(curve, {ReadCoordinate(spec, &bytes[1]), y}, compressed);
}

}  // namespace

size_t WriteCompressed(const PointArray& compressed, size_t i, char* out) {
  const CurveSpec& spec = compressed.curve().spec();
  if (spec.quadratic()) {
    for (size_t w = 0; w < 4; ++w) {
      const uint64_t word = compressed.WordOfY(i, w);
      std::memcpy(out + w * sizeof word, &word, sizeof word);
    }
    return CompressedSize(spec);
  }
  const AffinePoint point = compressed.Get(i);
  const uint64_t finite = point.is_identity() ? 0 : 1;
  out[0] = static_cast<char>(finite * kCompressedEven | (point.y.word[0] & 1));
  ToBigEndian(point.x, spec.bytes(), out + 1);
  return 1 + finite * spec.bytes();
}

std::string EncodePoint(const PreparedCurve& curve, const AffinePoint& point) {
  PointArray one(curve, Timing::kConstant);
  one.Resize(1);
  one.Set(0, point);
  one.Compress();
  std::string bytes(CompressedSize(curve.spec()), '\0');
  bytes.resize(WriteCompressed(one, 0, bytes.data()));
  return bytes;
}

std::string EncodeUncompressed(const CurveSpec& spec, const AffinePoint& point) {
  CURVESUM_CHECK(!spec.quadratic());
  if (point.is_identity()) return {kIdentity};
  std::string bytes(1 + 2 * spec.bytes(), kUncompressed);
  ToBigEndian(point.x, spec.bytes(), &bytes[1]);
  ToBigEndian(point.y, spec.bytes(), &bytes[1 + spec.bytes()]);
  return bytes;
}

absl::StatusOr<AffinePoint> DecodePoint(const PreparedCurve& curve, std::string_view bytes,
                                        PointForms forms) {
  const CurveSpec& spec = curve.spec();
  if (!spec.quadratic()) return DecodeSec(curve, bytes, forms);
  if (absl::Status s = CheckSize(spec, bytes, CompressedSize(spec)); !s.ok()) return s;
  const AffinePoint stored = {.x = {}, .y = ReadCoordinate(spec, bytes.data())};
  if (stored.is_identity()) return stored;
  return Validate(curve, stored, /*compressed=*/true);
}

}  // namespace curvesum::internal
