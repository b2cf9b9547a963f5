#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/progress.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/job/job.h"

namespace curvesum::cli {
namespace {

// An error in printing is not about the input, so it does not name it.
absl::Status PrintPoints(const PointRequest& request, const CurveHasher& hasher,
                         const std::string& path, Progress& progress) {
  CURVESUM_ASSIGN_OR_RETURN(
      verify::Operand found,
      verify::FindOperand(
          path, {request.flags, input::Inference::kWhetherLinesAreSafe, progress.Watch(path)}));
  CURVESUM_ASSIGN_OR_RETURN(const verify::Job job, verify::Job::Of(std::move(found)));
  CURVESUM_ASSIGN_OR_RETURN(const verify::Operand operand, job.OpenTheOnlyTable());
  const std::string name = input::InputName(path);
  const auto source = operand.side.dataset->Open(operand.flags.options(), /*threads=*/1);
  if (!source.ok()) return At(name, source.status());

  absl::Status printed;
  const input::Sink print = [&](const input::Batch& batch) {
    const std::span<const std::string_view> messages = batch.elements;
    const PointBatch points = request.nonuniform ? hasher.EncodeToCurveBatch(messages)
                                                 : hasher.HashToCurveBatch(messages);
    std::string lines;
    for (size_t i = 0; i < points.size(); ++i)
      absl::StrAppend(&lines, absl::BytesToHexString(points.bytes(i)), "\n");
    printed = Print(lines);
    return printed;
  };
  // One thread keeps the order.
  const absl::StatusOr<input::ReadResult> read =
      (*source)->Read({.threads = 1}, [&] { return print; });
  if (!printed.ok()) return printed;
  if (!read.ok()) return At(name, read.status());
  if (read->elements == 0) {
    Warn(absl::StrCat(name, ": no elements"));
    return absl::OkStatus();
  }
  for (const std::string& warning : read->warnings) Warn(absl::StrCat(name, ": ", warning));
  return absl::OkStatus();
}

}  // namespace

absl::Status Run(const PointRequest& request) {
  const absl::StatusOr<CurveHasher> hasher =
      CurveHasher::Create(request.suite.value_or(Suite()), request.dst);
  if (!hasher.ok()) return At("--dst", hasher.status());
  WarnIfWeak(request.suite.value_or(Suite()));
  Progress progress;
  for (const std::string& path : request.paths) {
    // Going on after an error would put the later points on the wrong lines.
    CURVESUM_RETURN_IF_ERROR(PrintPoints(request, *hasher, path, progress));
  }
  return absl::OkStatus();
}

}  // namespace curvesum::cli
