#include <unistd.h>

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/cli/commands.h"
#include "curvesum/verify/manifest/manifest.h"
#include "curvesum/verify/manifest/merge.h"

namespace curvesum::cli {
namespace {

using verify::ManifestEntry;
using verify::Merger;

constexpr size_t kShownBytes = 200;

// A whole line of `digest` is welcome too, so that "$(curvesum digest FILE)" can be passed.
absl::StatusOr<ManifestEntry> ParseArgument(const std::string& argument) {
  if (argument.find('\n') == std::string::npos) {
    CURVESUM_ASSIGN_OR_RETURN(std::optional<ManifestEntry> line,
                              verify::ParseManifestLine(argument));
    if (line) return *std::move(line);
  }
  CURVESUM_ASSIGN_OR_RETURN(const Digest digest, Digest::Parse(argument));
  return ManifestEntry{.summary = {digest}};
}

absl::Status AddArguments(Merger::Sign sign, std::span<const std::string> arguments,
                          Merger& merger) {
  for (const std::string& argument : arguments) {
    absl::StatusOr<ManifestEntry> entry = ParseArgument(argument);
    if (!entry.ok() && access(argument.c_str(), F_OK) == 0) {
      entry = absl::InvalidArgumentError("not a digest; a manifest goes on standard input");
    }
    CURVESUM_RETURN_IF_ERROR(
        At(Quoted(argument, kShownBytes), entry.ok() ? merger.Add(sign, *entry) : entry.status()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Run(const MergeRequest& request) {
  Merger merger;
  const std::string dash(input::kStandardInput);
  const bool from_input = request.add.empty() || request.add == std::vector{dash};
  absl::Status status = from_input ? At(input::InputName(dash), merger.AddManifest(dash))
                                   : AddArguments(Merger::Sign::kPlus, request.add, merger);
  if (status.ok()) status = AddArguments(Merger::Sign::kMinus, request.subtract, merger);
  return status.ok() ? PrintLine(merger.digest().ToString()) : status;
}

}  // namespace curvesum::cli
