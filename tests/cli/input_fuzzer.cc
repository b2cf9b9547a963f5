// Compares the reader with the naive one, and checks that manifest lines survive a round trip:
//   ./bazelw run --config=fuzz //tests/cli:input_fuzzer -- -max_total_time=60

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "curvesum/bazel/text.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/read_elements.h"
#include "curvesum/cli/manifest.h"
#include "curvesum/tests/cli/reference.h"

namespace curvesum::cli {
namespace {

constexpr size_t kSettingBytes = 4;

void Require(bool condition) {
  if (!condition) std::abort();
}

void FuzzReader(const uint8_t* settings, std::string_view bytes) {
  const InputOptions options = {
      .format = static_cast<Format>((settings[0] >> 4) % kFormatNames.size()),
      .raw = (settings[0] & 1) != 0,
      .skip_blank = (settings[0] & 2) != 0,
      .max_element_bytes = settings[1]};
  const Schedule schedule = {.threads = 1, .block_bytes = size_t{1} + settings[2]};
  Require(ReadReally(StringSource(bytes, size_t{1} + settings[3]), options, schedule) ==
          ReadNaively(bytes, options));
}

void FuzzManifestLine(std::string_view line) {
  const std::optional<ManifestEntry> entry = ParseManifestLine(line).value_or(std::nullopt);
  if (!entry) return;
  const std::string written = FormatManifestLine(*entry);
  Require(written.find_first_of("\r\n") == std::string::npos);
  Require(ParseManifestLine(written).value_or(std::nullopt) == entry);
}

void Fuzz(const uint8_t* data, size_t size) {
  if (size < kSettingBytes) return;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + kSettingBytes,
                               size - kSettingBytes);
  FuzzReader(data, bytes);
  Require(IsUtf8(Printable(bytes)));
  FuzzManifestLine(bytes);
  // Chance rarely spells a digest, so also try the bytes behind one.
  FuzzManifestLine(std::string((data[0] & 4) != 0 ? "\\" : "") +
                   "gls254-blake3:" + std::string(64, '0') + std::string(bytes));
}

}  // namespace
}  // namespace curvesum::cli

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  curvesum::cli::Fuzz(data, size);
  return 0;
}
