#include "curvesum/curve/curve.h"

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/unknown_name.h"

namespace curvesum {

using internal::CurveAccess;

absl::StatusOr<Curve> Curve::FromName(std::string_view name) {
  std::vector<std::string> known;
  for (const internal::CurveSpec& spec : internal::Curves()) {
    for (const std::string_view candidate : {spec.name, spec.nist_name}) {
      if (candidate.empty()) continue;
      if (absl::EqualsIgnoreCase(name, candidate)) return CurveAccess::CurveOf(spec);
      known.emplace_back(candidate);
    }
  }
  return internal::UnknownName("curve", name, known);
}

std::vector<Curve> Curve::All() {
  std::vector<Curve> curves;
  for (const internal::CurveSpec& spec : internal::Curves())
    curves.push_back(CurveAccess::CurveOf(spec));
  return curves;
}

std::string_view Curve::name() const { return CurveAccess::SpecOf(*this).name; }

std::string Curve::order() const {
  std::string bytes;
  CURVESUM_CHECK(absl::HexStringToBytes(CurveAccess::SpecOf(*this).order, &bytes));
  return bytes;
}

}  // namespace curvesum
