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

absl::Status StatusOf(const CurveSpec& spec, Verdict verdict) {
  if (verdict == Verdict::kValid) return absl::OkStatus();
  return Refuse(spec, verdict == Verdict::kOffCurve ? "it is not on the curve"
                                                    : "it is outside the prime-order subgroup");
}

absl::Status CheckSpareBits(const CurveSpec& spec, const AffinePoint& point) {
  const bool spare = HasSpareBits(spec, point.x) || HasSpareBits(spec, point.y);
  return spare ? Refuse(spec, "a spare bit is set") : absl::OkStatus();
}

absl::Status RefuseForm(const CurveSpec& spec, char form) {
  if (form == kUncompressed) return Refuse(spec, "the uncompressed form is not allowed here");
  return Refuse(spec, "no form starts with the byte ",
                absl::Hex(static_cast<uint8_t>(form), absl::kZeroPad2));
}

// What Decompress takes, from CompressedSize bytes.
absl::Status ReadCompressed(const CurveSpec& spec, std::string_view bytes, AffinePoint& stored) {
  if (spec.quadratic()) {
    stored.y = ReadCoordinate(spec, bytes.data());
    return CheckSpareBits(spec, stored);
  }
  stored = {ReadCoordinate(spec, &bytes[1]), {{bytes[0] == kCompressedOdd}}};
  const bool has_x = stored.x != Words{};
  if (bytes[0] == kIdentity)
    return has_x ? Refuse(spec, "bytes follow the identity") : absl::OkStatus();
  if (bytes[0] != kCompressedEven && bytes[0] != kCompressedOdd) return RefuseForm(spec, bytes[0]);
  return has_x ? CheckSpareBits(spec, stored) : StatusOf(spec, Verdict::kOutsideSubgroup);
}

absl::Status CheckSize(const CurveSpec& spec, std::string_view bytes, size_t expected) {
  if (bytes.size() == expected) return absl::OkStatus();
  return Refuse(spec, "its length in bytes is ", bytes.size(), ", not ", expected);
}

absl::StatusOr<AffinePoint> DecodeUncompressed(const PreparedCurve& curve, std::string_view bytes) {
  const CurveSpec& spec = curve.spec();
  if (absl::Status s = CheckSize(spec, bytes, 1 + 2 * spec.bytes()); !s.ok()) return s;
  const AffinePoint point = {ReadCoordinate(spec, &bytes[1]),
                             ReadCoordinate(spec, &bytes[1 + spec.bytes()])};
  if (absl::Status s = CheckSpareBits(spec, point); !s.ok()) return s;
  const Verdict verdict = curve.kernels().check(curve.constants(), PointWords(spec, point).data());
  if (verdict != Verdict::kValid) return StatusOf(spec, verdict);
  return point;
}

size_t WriteSecCompressed(const CurveSpec& spec, const AffinePoint& point, char* out) {
  const uint64_t finite = point.is_identity() ? 0 : 1;
  out[0] = static_cast<char>(finite * kCompressedEven | (point.y.word[0] & 1));
  ToBigEndian(point.x, spec.bytes(), out + 1);
  return 1 + finite * spec.bytes();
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
  return WriteSecCompressed(spec, compressed.Get(i), out);
}

std::string EncodeCompressed(const CurveSpec& spec, const AffinePoint& compressed) {
  if (spec.quadratic())
    return {reinterpret_cast<const char*>(compressed.y.word), CompressedSize(spec)};
  std::string bytes(CompressedSize(spec), '\0');
  bytes.resize(WriteSecCompressed(spec, compressed, bytes.data()));
  return bytes;
}

std::string EncodePoint(const PreparedCurve& curve, const AffinePoint& point) {
  PointArray one(curve, Timing::kConstant);
  one.Resize(1);
  one.Set(0, point);
  one.Compress();
  return EncodeCompressed(curve.spec(), one.Get(0));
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
  if (!spec.quadratic() && !bytes.empty() && bytes[0] != kCompressedEven &&
      bytes[0] != kCompressedOdd) {
    if (bytes[0] == kUncompressed && forms != PointForms::kCompressed)
      return DecodeUncompressed(curve, bytes);
    if (bytes[0] != kIdentity) return RefuseForm(spec, bytes[0]);
    if (absl::Status s = CheckSize(spec, bytes, 1); !s.ok()) return s;
    return AffinePoint{};
  }
  if (absl::Status s = CheckSize(spec, bytes, CompressedSize(spec)); !s.ok()) return s;
  PointArray one(curve, Timing::kVariable);
  if (const std::optional<BadPoint> bad = DecodePoints(bytes, one)) return bad->why;
  return one.Get(0);
}

std::optional<BadPoint> DecodePoints(std::string_view bytes, PointArray& points) {
  const CurveSpec& spec = points.curve().spec();
  const size_t size = CompressedSize(spec);
  std::optional<BadPoint> bad;
  points.Resize(bytes.size() / size);
  AffinePoint stored;
  for (size_t i = 0; i < points.size(); ++i) {
    if (absl::Status status = ReadCompressed(spec, bytes.substr(i * size, size), stored);
        !status.ok()) {
      bad = {i, std::move(status)};
      points.Resize(i);  // One before it may be bad too.
      break;
    }
    points.Set(i, stored);
  }
  if (const auto refused = points.Decompress())
    bad = {refused->first, StatusOf(spec, refused->second)};
  return bad;
}

}  // namespace curvesum::internal
