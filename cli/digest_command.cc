#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/base/status.h"
#include "curvesum/base/usable_cpus.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/progress.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/job/job.h"
#include "curvesum/verify/manifest/digest.h"
#include "curvesum/verify/manifest/digest_operand.h"
#include "curvesum/verify/manifest/manifest.h"

namespace curvesum::cli {
namespace {

// A source, with what a manifest calls it.
struct Digested {
  verify::ManifestEntry entry;
  verify::Total total;
};

// The tables of a database are all read before any is printed.
absl::StatusOr<std::vector<Digested>> DigestNamed(const DigestRequest& request,
                                                  const MultisetSum& empty,
                                                  const verify::DigestOptions& options,
                                                  const std::string& name, Progress& progress) {
  Control control({}, Say);
  CURVESUM_ASSIGN_OR_RETURN(
      verify::Operand found,
      verify::FindOperand(name, {request.flags, input::Inference::kWhetherLinesAreSafe,
                                 progress.Watch(name), &control}));
  CURVESUM_ASSIGN_OR_RETURN(const verify::Job job, verify::Job::Of(std::move(found)));
  if (request.total && job.tables().size() > 1) {
    return At(input::InputName(name),
              absl::InvalidArgumentError("one digest of all its tables would not say which table a "
                                         "row is in; leave out --total for "
                                         "a digest of each, or add #TABLE to the URL"));
  }
  std::vector<Digested> results;
  for (const verify::TablePair& table : job.tables()) {
    CURVESUM_ASSIGN_OR_RETURN(verify::Operand operand, job.Open(table));
    CURVESUM_ASSIGN_OR_RETURN(verify::DigestResult result, DigestOperand(operand, empty, options));
    for (const std::string& warning : result.warnings) Warn(warning);
    verify::ManifestEntry entry = {
        result.total.summary(), {std::move(operand.name)}, std::move(operand.flags)};
    if (operand.table) entry.table = operand.table->name;
    if (operand.table && operand.table->on_path) entry.schema = operand.table->schema;
    results.push_back({std::move(entry), std::move(result.total)});
  }
  return results;
}

absl::Status PrintEntry(const DigestRequest& request, verify::ManifestEntry entry) {
  if (!request.json) entry.flags.reset();
  if (!request.json && request.total) entry.paths.clear();
  CURVESUM_ASSIGN_OR_RETURN(std::string line, FormatManifestLine(entry));
  if (request.json) return Print(line += "\n");
  CURVESUM_RETURN_IF_ERROR(PrintLine(line));
  // As comments, so that `merge` and `check` pass them by.
  for (const verify::ColumnSummary& column : entry.summary.columns) {
    if (!column.digest) break;
    CURVESUM_RETURN_IF_ERROR(Print(verify::FormatColumnComment(column) + "\n"));
  }
  return absl::OkStatus();
}

}  // namespace

Exit Run(const DigestRequest& request) {
  const absl::StatusOr<MultisetSum> empty = MultisetSum::Create(
      request.suite.value_or(Suite()), {.domain = request.flags.options().domain});
  if (!empty.ok()) return Report(empty.status());
  WarnIfWeak(empty->suite());

  const verify::DigestOptions options = {
      .threads = request.threads ? *request.threads : UsableCpus(),
      .per_column = request.per_column};
  Exit exit = Exit::kOk;
  Progress progress;
  verify::Total total = {*empty};
  std::vector<std::string> names;
  input::Flags flags = request.flags;
  for (const std::string& name : request.paths) {
    absl::StatusOr<std::vector<Digested>> parts =
        DigestNamed(request, *empty, options, name, progress);
    if (!parts.ok()) {
      exit = Report(parts.status());
      continue;
    }
    for (auto& [entry, part] : *parts) {
      if (entry.flags->format() == input::Format::kDatabase)
        flags.SetFormat(input::Format::kDatabase);
      const absl::Status status =
          request.total ? total.Add(part) : PrintEntry(request, std::move(entry));
      if (!status.ok()) return Report(status);
    }
    if (request.total) names.push_back(input::WithoutSecrets(name));
  }
  if (!request.total || exit != Exit::kOk) return exit;
  if (total.columns_differ() && flags.format() != input::Format::kDatabase)
    Warn("the files do not all have the same columns");
  return Report(PrintEntry(request, {total.summary(), std::move(names), std::move(flags), true}));
}

}  // namespace curvesum::cli
