#include "curvesum/curve/scalar.h"

#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/random_scalars.h"
#include "curvesum/field/internal/secrets.h"
#include "curvesum/field/internal/wipe_stack.h"

namespace curvesum {
namespace {

using internal::CurveAccess;
using internal::ScalarRing;
using internal::ScalarWords;

// Returns work(the ring of the curve), and wipes its stack.
template <class Work>
auto InRing(Curve curve, Work work) {
  const ScalarRing& ring = ScalarRing::For(CurveAccess::SpecOf(curve));
  return internal::WipingStack(internal::kScalarStackBytes, [&] { return work(ring); });
}

template <auto kOperation>
absl::StatusOr<Scalar> Combine(const Scalar& a, const Scalar& b) {
  if (absl::Status status = CurveAccess::CheckSameCurve(a.curve(), "scalar", b.curve(), "scalar");
      !status.ok())
    return status;
  return InRing(a.curve(), [&](const ScalarRing& ring) -> absl::StatusOr<Scalar> {
    return CurveAccess::ScalarOf(
        a.curve(), (ring.*kOperation)(CurveAccess::WordsOf(a), CurveAccess::WordsOf(b)));
  });
}

}  // namespace

Scalar::~Scalar() { internal::Wipe(words_.data(), sizeof words_); }

absl::StatusOr<Scalar> Scalar::Random(Curve curve) {
  return InRing(curve, [&](const ScalarRing& ring) -> absl::StatusOr<Scalar> {
    ScalarWords k;
    if (absl::Status status = DrawScalars(ring, {&k, 1}); !status.ok()) return status;
    return CurveAccess::ScalarOf(curve, k);
  });
}

absl::StatusOr<Scalar> Scalar::Decode(Curve curve, std::string_view bytes) {
  const auto refuse = [&](const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat("not a ", curve.name(), " scalar: ", why...));
  };
  return InRing(curve, [&](const ScalarRing& ring) -> absl::StatusOr<Scalar> {
    if (std::ssize(bytes) != ring.bytes())
      return refuse("its length in bytes is ", bytes.size(), ", not ", ring.bytes());
    const ScalarWords k = internal::FromBigEndian(bytes);
    if (internal::MadePublic(ring.Contains(k)) == 0)
      return refuse("it is not below the curve's order");
    return CurveAccess::ScalarOf(curve, k);
  });
}

Scalar Scalar::Reduce(Curve curve, std::string_view bytes) {
  return InRing(curve, [&](const ScalarRing& ring) {
    return CurveAccess::ScalarOf(curve, ring.Reduce(bytes));
  });
}

std::string Scalar::Encode() const {
  return InRing(curve_, [&](const ScalarRing& ring) {
    std::string bytes(ring.bytes(), '\0');
    ToBigEndian(CurveAccess::WordsOf(*this), ring.bytes(), bytes.data());
    return bytes;
  });
}

absl::StatusOr<Scalar> Scalar::Add(const Scalar& other) const {
  return Combine<&ScalarRing::Add>(*this, other);
}

absl::StatusOr<Scalar> Scalar::Multiply(const Scalar& other) const {
  return Combine<&ScalarRing::Multiply>(*this, other);
}

Scalar Scalar::operator-() const {
  return InRing(curve_, [&](const ScalarRing& ring) {
    return CurveAccess::ScalarOf(curve_, ring.Negate(CurveAccess::WordsOf(*this)));
  });
}

Scalar Scalar::Inverse() const {
  return InRing(curve_, [&](const ScalarRing& ring) {
    return CurveAccess::ScalarOf(curve_, ring.Invert(CurveAccess::WordsOf(*this)));
  });
}

bool Scalar::operator==(const Scalar& other) const {
  return curve_ == other.curve_ && InRing(curve_, [&](const ScalarRing& /*ring*/) {
           return internal::IsZero(CurveAccess::WordsOf(*this) ^ CurveAccess::WordsOf(other)) != 0;
         });
}

}  // namespace curvesum
