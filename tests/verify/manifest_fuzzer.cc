// A manifest line that parses must survive a round trip.

#include <optional>
#include <string>
#include <string_view>

#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/verify/manifest/manifest.h"

void curvesum::testing::Fuzz(std::string_view input) {
  if (MayNameMissingCurve(input)) return;
  const std::optional<verify::ManifestEntry> entry =
      verify::ParseManifestLine(input).value_or(std::nullopt);
  if (!entry) return;
  const std::string written = FormatManifestLine(*entry).value();
  CURVESUM_CHECK(written.find_first_of("\r\n") == std::string::npos);
  CURVESUM_CHECK(verify::ParseManifestLine(written).value_or(std::nullopt) == entry);
}
