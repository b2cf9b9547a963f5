#include "curvesum/hash/suite.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/unknown_name.h"
#include "curvesum/hash/internal/expander.h"

namespace curvesum {
namespace {

using internal::CurveAccess;
using internal::HashFunction;
using internal::kHashFunctions;

constexpr uint8_t kHashCount = std::size(kHashFunctions);

// The hash that goes with a bare curve name: the fastest that does not weaken the curve by much.
HashFunction UsualHash(Curve curve) {
  return CurveAccess::SpecOf(curve).m >= 409 ? HashFunction::kSha512 : HashFunction::kBlake3;
}

// Whether `text` is `start` and then `rest`, in any letter case.
bool Spells(std::string_view text, std::string_view start, std::string_view rest) {
  return !start.empty() && absl::StartsWithIgnoreCase(text, start) &&
         absl::EqualsIgnoreCase(text.substr(start.size()), rest);
}

}  // namespace

absl::StatusOr<Suite> Suite::FromName(std::string_view name) {
  for (const internal::CurveSpec& spec : internal::Curves()) {
    const Curve curve = CurveAccess::CurveOf(spec);
    for (const std::string_view curve_name : {spec.name, spec.nist_name}) {
      if (Spells(name, curve_name, "")) return Suite(curve, static_cast<uint8_t>(UsualHash(curve)));
      for (uint8_t hash = 0; hash < kHashCount; ++hash) {
        if (Spells(name, curve_name, kHashFunctions[hash].suffix)) return Suite(curve, hash);
      }
    }
  }
  std::vector<std::string> known;
  for (const Suite suite : All()) known.push_back(suite.name());
  for (const internal::CurveSpec& spec : internal::Curves()) {
    known.emplace_back(spec.name);
    if (!spec.nist_name.empty()) known.emplace_back(spec.nist_name);
  }
  return internal::UnknownName("suite", name, known);
}

std::vector<Suite> Suite::All() {
  std::vector<Suite> suites;
  for (const Curve curve : Curve::All()) {
    for (uint8_t hash = 0; hash < kHashCount; ++hash) suites.push_back({curve, hash});
  }
  return suites;
}

std::string Suite::name() const {
  return absl::StrCat(curve_.name(), kHashFunctions[hash_].suffix);
}

int Suite::security_bits() const {
  return std::min(CurveAccess::SpecOf(curve_).security_bits, kHashFunctions[hash_].security_bits);
}

}  // namespace curvesum
