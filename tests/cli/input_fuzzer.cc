// Compares the reader with the naive one, and checks that manifest lines survive a round trip.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "curvesum/bazel/text.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/read_elements.h"
#include "curvesum/cli/manifest.h"
#include "curvesum/tests/cli/reference.h"
#include "curvesum/tests/fuzz/fuzz.h"

namespace curvesum::cli {
namespace {

constexpr size_t kSettingBytes = 4;

void FuzzReader(const uint8_t* settings, std::string_view bytes) {
  const InputOptions options = {
      .format = static_cast<Format>((settings[0] >> 4) % kFormatNames.size()),
      .raw = (settings[0] & 1) != 0,
      .skip_blank = (settings[0] & 2) != 0,
      .max_element_bytes = settings[1]};
  const Schedule schedule = {.threads = 1, .block_bytes = size_t{1} + settings[2]};
  CURVESUM_CHECK(ReadReally(StringSource(bytes, size_t{1} + settings[3]), options, schedule) ==
                 ReadNaively(bytes, options));
}

void FuzzManifestLine(std::string_view line) {
  if (testing::MayNameMissingCurve(line)) return;
  const std::optional<ManifestEntry> entry = ParseManifestLine(line).value_or(std::nullopt);
  if (!entry) return;
  const std::string written = FormatManifestLine(*entry);
  CURVESUM_CHECK(written.find_first_of("\r\n") == std::string::npos);
  CURVESUM_CHECK(ParseManifestLine(written).value_or(std::nullopt) == entry);
}

}  // namespace
}  // namespace curvesum::cli

void curvesum::testing::Fuzz(std::string_view input) {
  if (input.size() < cli::kSettingBytes) return;
  const auto* settings = reinterpret_cast<const uint8_t*>(input.data());
  const std::string_view bytes = input.substr(cli::kSettingBytes);
  cli::FuzzReader(settings, bytes);
  CURVESUM_CHECK(IsUtf8(Printable(bytes)));
  cli::FuzzManifestLine(bytes);
  // Chance rarely spells a digest, so also try the bytes behind one.
  cli::FuzzManifestLine(std::string((settings[0] & 4) != 0 ? "\\" : "") +
                        "gls254-blake3:" + std::string(64, '0') + std::string(bytes));
}
