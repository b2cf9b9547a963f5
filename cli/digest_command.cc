#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/bazel/usable_cpus.h"
#include "curvesum/cli/checks.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/console.h"
#include "curvesum/cli/digest_file.h"
#include "curvesum/cli/json_output.h"
#include "curvesum/cli/manifest.h"
#include "curvesum/cli/requests.h"
#include "curvesum/hash/multiset.h"

namespace curvesum::cli {
namespace {

// Errors name the input.
absl::StatusOr<CountedDigest> DigestInput(const DigestRequest& request, const std::string& path,
                                          const Multiset& empty, int threads) {
  const std::string_view name = InputName(path);
  if (absl::Status status = CheckNameFitsFormat(request, path); !status.ok())
    return At(name, status);
  absl::StatusOr<CountedDigest> result = DigestFile(path, request.input, empty, threads);
  if (!result.ok()) return At(name, result.status());
  if (result->elements == 0) Warn(absl::StrCat(name, ": no elements; all empty inputs match"));
  return result;
}

// No path means the total.
absl::Status PrintResult(const DigestRequest& request, std::optional<std::string_view> path,
                         const CountedDigest& result) {
  if (request.json) return Print(DigestJson(request, path, result));
  return Print(FormatManifestLine({result.digest, std::string(path.value_or(""))}) + "\n");
}

}  // namespace

Exit Run(const DigestRequest& request) {
  const absl::StatusOr<Multiset> empty =
      Multiset::Create(request.suite, {.domain = request.domain});
  if (!empty.ok()) return Report(empty.status());
  WarnIfWeak(request.suite);
  const int threads = request.threads ? *request.threads : UsableCpus();

  Exit exit = Exit::kOk;
  Multiset total = *empty;
  uint64_t total_elements = 0;
  for (const std::string& path : request.paths) {
    const absl::StatusOr<CountedDigest> result = DigestInput(request, path, *empty, threads);
    if (!result.ok()) {
      exit = Report(result.status());
      continue;
    }
    total_elements += result->elements;
    const absl::Status status =
        request.total ? total.Merge(result->digest) : PrintResult(request, path, *result);
    if (!status.ok()) return Report(status);
  }
  if (!request.total || exit != Exit::kOk) return exit;
  return Report(PrintResult(request, std::nullopt, {total.digest(), total_elements}));
}

}  // namespace curvesum::cli
