#include <unistd.h>

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/input/file_source.h"
#include "curvesum/cli/manifest.h"
#include "curvesum/cli/sum.h"

namespace curvesum::cli {
namespace {

constexpr size_t kShownBytes = 200;

enum class Sign : uint8_t { kPlus, kMinus };

// A whole line of `digest` is welcome too, so that "$(curvesum digest FILE)" can be passed.
absl::StatusOr<ManifestEntry> ParseArgument(const std::string& argument) {
  if (argument.find('\n') == std::string::npos) {
    absl::StatusOr<std::optional<ManifestEntry>> line = ParseManifestLine(argument);
    if (!line.ok()) return line.status();
    if (line->has_value()) return **std::move(line);
  }
  const absl::StatusOr<Digest> digest = Digest::Parse(argument);
  if (!digest.ok()) return digest.status();
  return ManifestEntry{.summary = {*digest}};
}

class Merger {
 public:
  const Sum& sum() const { return sum_; }

  absl::Status AddArguments(Sign sign, std::span<const std::string> arguments) {
    for (const std::string& argument : arguments) {
      absl::StatusOr<ManifestEntry> entry = ParseArgument(argument);
      if (!entry.ok() && access(argument.c_str(), F_OK) == 0) {
        entry = absl::InvalidArgumentError("not a digest; a manifest goes on standard input");
      }
      const absl::Status status = AddTerm(sign, entry);
      if (!status.ok()) return At(absl::StrCat("'", argument.substr(0, kShownBytes), "'"), status);
    }
    return absl::OkStatus();
  }

  absl::Status AddManifest(const std::string& path) {
    absl::StatusOr<std::unique_ptr<ByteSource>> source = OpenFile(path);
    if (!source.ok()) return source.status();
    const absl::Status status =
        ReadManifest(*std::move(source), [this](uint64_t line, const auto& entry) {
          return AtLine(line, AddTerm(Sign::kPlus, entry));
        });
    if (!status.ok() || sum_.has_terms()) return status;
    // Most likely the command before ours in the pipe failed.
    return absl::InvalidArgumentError("no digests to merge");
  }

 private:
  absl::Status AddTerm(Sign sign, const absl::StatusOr<ManifestEntry>& entry) {
    if (!entry.ok()) return entry.status();
    if (const std::optional<Recipe>& recipe = entry->recipe) {
      if (!domain_) domain_ = recipe->domain;
      if (domain_ != recipe->domain) {
        return absl::InvalidArgumentError(absl::StrCat("cannot combine a digest of the domain '",
                                                       recipe->domain, "' with one of '", *domain_,
                                                       "'"));
      }
    }
    const Digest& term = entry->summary.digest;
    return sign == Sign::kPlus ? sum_.Add(term) : sum_.Subtract(term);
  }

  Sum sum_;
  std::optional<std::string> domain_;  // Only JSON lines tell theirs.
};

}  // namespace

Exit Run(const MergeRequest& request) {
  Merger merger;
  const std::string input(kStandardInput);
  const bool from_input = request.add.empty() || request.add == std::vector{input};
  absl::Status status = from_input ? At(InputName(input), merger.AddManifest(input))
                                   : merger.AddArguments(Sign::kPlus, request.add);
  if (status.ok()) status = merger.AddArguments(Sign::kMinus, request.subtract);
  return Report(status.ok() ? PrintLine(merger.sum().digest().ToString()) : status);
}

}  // namespace curvesum::cli
