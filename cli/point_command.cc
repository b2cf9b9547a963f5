#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/guards.h"
#include "curvesum/cli/input/read_elements.h"
#include "curvesum/hash/curve_hasher.h"

namespace curvesum::cli {
namespace {

// An error in printing is not about the input, so it does not name it.
absl::Status PrintPoints(const PointRequest& request, const CurveHasher& hasher,
                         const std::string& path, Progress& progress) {
  const std::string_view name = InputName(path);
  absl::StatusOr<std::unique_ptr<ByteSource>> source =
      OpenInput(path, request.format_given, progress);
  if (!source.ok()) return At(name, source.status());

  absl::Status printed;
  const ElementSink print = [&](std::span<const std::string_view> messages) {
    const PointBatch points = request.nonuniform ? hasher.EncodeToCurveBatch(messages)
                                                 : hasher.HashToCurveBatch(messages);
    std::string lines;
    for (size_t i = 0; i < points.size(); ++i)
      absl::StrAppend(&lines, absl::BytesToHexString(points.bytes(i)), "\n");
    printed = Print(lines);
    return printed;
  };
  // One thread keeps the order.
  const absl::StatusOr<InputSummary> input =
      ReadElements(*std::move(source), request.recipe.input, {.threads = 1}, [&] { return print; });
  if (!printed.ok()) return printed;
  if (input.ok() && input->counts.elements == 0) Warn(absl::StrCat(name, ": no elements"));
  return At(name, input.status());
}

}  // namespace

Exit Run(const PointRequest& request) {
  const absl::StatusOr<CurveHasher> hasher = CurveHasher::Create(request.suite, request.dst);
  if (!hasher.ok()) return Report(At("--dst", hasher.status()));
  WarnIfWeak(request.suite);
  Progress progress;
  for (const std::string& path : request.paths) {
    // Going on after an error would put the later points on the wrong lines.
    if (const absl::Status status = PrintPoints(request, *hasher, path, progress); !status.ok())
      return Report(status);
  }
  return Exit::kOk;
}

}  // namespace curvesum::cli
