#include "curvesum/hash/suite.h"

#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/hash/internal/suite_access.h"

namespace curvesum {

using internal::SuiteAccess;

absl::StatusOr<Suite> Suite::FromName(std::string_view name) {
  for (const Suite suite : All()) {
    if (absl::EqualsIgnoreCase(name, suite.name()) ||
        absl::EqualsIgnoreCase(name, SuiteAccess::CurveOf(suite).name)) {
      return suite;
    }
  }
  return absl::InvalidArgumentError(
      absl::StrCat("unknown suite \"", absl::CHexEscape(name.substr(0, 64)), "\""));
}

std::vector<Suite> Suite::All() { return {Suite()}; }

std::string Suite::name() const {
  return absl::StrCat(SuiteAccess::CurveOf(*this).name, "-blake3");
}

int Suite::security_bits() const { return SuiteAccess::CurveOf(*this).security_bits; }

}  // namespace curvesum
