#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/bazel/text.h"
#include "curvesum/bazel/usable_cpus.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/digester.h"
#include "curvesum/cli/guards.h"
#include "curvesum/cli/manifest.h"
#include "curvesum/cli/progress.h"
#include "curvesum/cli/sum.h"

namespace curvesum::cli {
namespace {

absl::StatusOr<Summary> DigestFile(const DigestRequest& request, const Digester& digester,
                                   const std::string& path, Progress& progress) {
  absl::StatusOr<std::unique_ptr<ByteSource>> source =
      OpenInput(path, request.format_given, progress);
  if (!source.ok()) return source.status();
  absl::StatusOr<Digester::Result> result = digester.Read(*std::move(source));
  if (!result.ok()) return result.status();
  if (!result->warning.empty()) Warn(absl::StrCat(InputName(path), ": ", result->warning));
  return std::move(result->summary);
}

absl::Status PrintResult(const DigestRequest& request, std::vector<std::string> paths,
                         Summary summary) {
  ManifestEntry entry = {.summary = std::move(summary), .total = request.total};
  if (request.json || !request.total) entry.paths = std::move(paths);
  if (request.json) {
    entry.recipe = request.recipe;
    return Print(FormatManifestLine(entry) + "\n");
  }
  absl::Status status = PrintLine(FormatManifestLine(entry));
  // As comments, so that `merge` and `check` pass them by.
  for (const ColumnSummary& column : entry.summary.columns) {
    if (!status.ok() || !column.digest) break;
    status = Print(absl::StrCat("# ", *column.digest, "  column ", Printable(column.name), "\n"));
  }
  return status;
}

}  // namespace

Exit Run(const DigestRequest& request) {
  const absl::StatusOr<Digester> digester =
      Digester::Create(request.suite, request.recipe, request.per_column,
                       request.threads ? *request.threads : UsableCpus());
  if (!digester.ok()) return Report(digester.status());
  WarnIfWeak(request.suite);

  Exit exit = Exit::kOk;
  Progress progress;
  Total total;
  for (const std::string& path : request.paths) {
    absl::StatusOr<Summary> summary = DigestFile(request, *digester, path, progress);
    if (!summary.ok()) {
      exit = Report(At(InputName(path), summary.status()));
      continue;
    }
    const absl::Status status =
        request.total ? total.Add(*summary) : PrintResult(request, {path}, *std::move(summary));
    if (!status.ok()) return Report(status);
  }
  if (!request.total || exit != Exit::kOk) return exit;
  if (total.columns_differ()) Warn("the files do not all have the same columns");
  return Report(PrintResult(request, request.paths, total.summary()));
}

}  // namespace curvesum::cli
