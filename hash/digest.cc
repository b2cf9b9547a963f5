#include "curvesum/hash/digest.h"

#include <algorithm>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/point_bytes.h"

namespace curvesum {
namespace {

// Far above the 163 characters of the longest digest.
constexpr size_t kMaxTextBytes = 1024;

template <class... Parts>
absl::Status Malformed(const Parts&... why) {
  return absl::InvalidArgumentError(absl::StrCat(why...));
}

}  // namespace

absl::StatusOr<Digest> Digest::Parse(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text.size() > kMaxTextBytes)
    return Malformed(text.size(), " bytes are too many for a digest");
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    return Malformed("a digest is a suite name, a colon and hex digits, and this has no colon");
  }
  const std::string_view name = text.substr(0, colon);
  const absl::StatusOr<Suite> suite = Suite::FromName(name);
  if (!suite.ok()) return suite.status();
  // A stored digest must name its suite in full, so that it does not depend on the default hash.
  if (!absl::EqualsIgnoreCase(name, suite->name())) {
    return Malformed("a digest needs the full name of its suite, such as ", suite->name());
  }
  const std::string_view hex = text.substr(colon + 1);
  const auto* bad = std::ranges::find_if_not(hex, absl::ascii_isxdigit);
  if (bad != hex.end()) {
    return Malformed("character ", bad - text.begin() + 1, " of the digest is not a hex digit");
  }
  std::string bytes;
  if (!absl::HexStringToBytes(hex, &bytes))
    return Malformed("the digest has an odd number of hex digits");
  return FromBytes(*suite, bytes);
}

absl::StatusOr<Digest> Digest::FromBytes(Suite suite, std::string_view bytes) {
  absl::Status status = internal::ActiveBackend().status();
  if (status.ok()) {
    status = DecodePoint(internal::CurveAccess::Prepare(suite.curve()), bytes,
                         internal::PointForms::kCompressed)
                 .status();
  }
  if (!status.ok()) return status;
  return Digest(suite, std::string(bytes));
}

std::string Digest::ToString() const {
  return absl::StrCat(suite_.name(), ":", absl::BytesToHexString(bytes_));
}

}  // namespace curvesum
