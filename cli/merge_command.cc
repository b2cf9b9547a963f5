#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/console.h"
#include "curvesum/cli/input/byte_source.h"
#include "curvesum/cli/input/file_source.h"
#include "curvesum/cli/input/read_elements.h"
#include "curvesum/cli/manifest.h"
#include "curvesum/cli/requests.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/multiset.h"

namespace curvesum::cli {
namespace {

constexpr size_t kMaxManifestLineBytes = size_t{1} << 20;

enum class Sign : uint8_t { kPlus, kMinus };

// A sum of digests is in the suite of its first term, so there is none before that.
using Sum = std::optional<Multiset>;

absl::Status AddTerm(Sum& sum, Sign sign, const Digest& term) {
  if (!sum) {
    absl::StatusOr<Multiset> empty = Multiset::Create(term.suite());
    if (!empty.ok()) return empty.status();
    sum = *std::move(empty);
  }
  return sign == Sign::kPlus ? sum->Merge(term) : sum->Subtract(term);
}

absl::Status AddArguments(Sum& sum, Sign sign, std::span<const std::string> arguments) {
  for (const std::string& argument : arguments) {
    // A whole line of `digest` is welcome too, so that "$(curvesum digest FILE)" can be passed.
    const auto line = ParseManifestLine(argument);
    const bool is_line = line.ok() && line->has_value() && argument.find('\n') == std::string::npos;
    const absl::StatusOr<Digest> term = is_line ? (*line)->digest : Digest::Parse(argument);
    const absl::Status status = term.ok() ? AddTerm(sum, sign, *term) : term.status();
    if (!status.ok()) return At(absl::StrCat("'", argument, "'"), status);
  }
  return absl::OkStatus();
}

absl::Status AddManifestLine(Sum& sum, std::string_view line) {
  const absl::StatusOr<std::optional<ManifestEntry>> parsed = ParseManifestLine(line);
  if (!parsed.ok()) return parsed.status();
  const std::optional<ManifestEntry>& entry = *parsed;
  return entry ? AddTerm(sum, Sign::kPlus, entry->digest) : absl::OkStatus();
}

absl::Status AddManifest(Sum& sum, const std::string& path) {
  absl::StatusOr<std::unique_ptr<ByteSource>> source = OpenFile(path);
  if (!source.ok()) return source.status();
  uint64_t number = 0;
  const auto add_lines = [&](std::span<const std::string_view> lines) {
    for (const std::string_view line : lines) {
      ++number;
      const absl::Status status = AddManifestLine(sum, line);
      if (!status.ok()) return At(absl::StrCat("line ", number), status);
    }
    return absl::OkStatus();
  };
  return ReadElements(*std::move(source), {.max_element_bytes = kMaxManifestLineBytes},
                      {.threads = 1}, [&] { return add_lines; })
      .status();
}

}  // namespace

Exit Run(const MergeRequest& request) {
  Sum sum;
  const std::string input(kStandardInput);
  const bool from_input = request.add.empty() || request.add == std::vector{input};
  const absl::Status added = from_input ? At(InputName(input), AddManifest(sum, input))
                                        : AddArguments(sum, Sign::kPlus, request.add);
  if (!added.ok()) return Report(added);
  if (!sum) {  // Most likely the command before ours in the pipe failed.
    return Report(At(InputName(input), absl::InvalidArgumentError("no digests to merge")));
  }
  const absl::Status subtracted = AddArguments(sum, Sign::kMinus, request.subtract);
  return Report(subtracted.ok() ? Print(sum->digest().ToString() + "\n") : subtracted);
}

}  // namespace curvesum::cli
