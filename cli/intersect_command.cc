#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/base/json_text.h"
#include "curvesum/base/secret_files.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/base/usable_cpus.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/progress.h"
#include "curvesum/input/workers.h"
#include "curvesum/oprf/intersection.h"
#include "curvesum/verify/distinct_values.h"

namespace curvesum::cli {
namespace {

oprf::ForEachPart OnThreads(std::optional<int> threads) {
  return [threads](size_t parts, const std::function<void(size_t)>& work) {
    std::atomic<size_t> next = 0;
    return input::RunSteps(threads ? *threads : UsableCpus(), [&] {
      return [&] {
        const size_t part = next++;
        if (part < parts) work(part);
        return part + 1 < parts;
      };
    });
  };
}

// A file that does not begin as one of ours is read no further, so that a slip is refused at once.
absl::StatusOr<std::string> ReadBytes(const std::string& path, bool secret) {
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<input::File> file, input::File::Open(path));
  CURVESUM_ASSIGN_OR_RETURN(const std::string_view start, file->Peek(oprf::kFileMagicStart.size()));
  if (start != oprf::kFileMagicStart) return std::string(start);
  std::string bytes;
  if (const int descriptor = file->descriptor(); descriptor >= 0) {
    if (secret) CURVESUM_RETURN_IF_ERROR(RequirePrivate(descriptor));
    struct stat status = {};
    if (fstat(descriptor, &status) == 0) bytes.reserve(status.st_size);
  }
  const std::unique_ptr<input::ByteStream> stream = file->NewStream();
  std::vector<char> block(size_t{256} << 10);
  while (true) {
    CURVESUM_ASSIGN_OR_RETURN(const size_t size, stream->Read(block));
    if (size == 0) return bytes;
    bytes.append(block.data(), size);
  }
}

template <class Value>
absl::StatusOr<Value> AtFile(const std::string& path, absl::StatusOr<Value> result) {
  if (!result.ok()) return At(input::InputName(path), result.status());
  return result;
}

absl::Status RefuseTerminal(std::string_view what) {
  if (!OutputIsTerminal()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("a ", what, " is binary; send it to a file with > ", what));
}

absl::StatusOr<verify::DistinctValues> ReadValues(const OwnValuesRequest& request) {
  Progress progress;
  const std::string& path = request.paths[0];
  CURVESUM_ASSIGN_OR_RETURN(
      verify::DistinctValues own,
      verify::DistinctValues::Read(path, {.flags = request.flags, .file = progress.Watch(path)},
                                   request.columns, oprf::kMaxIntersectionValues));
  for (const std::string& warning : own.warnings()) Warn(warning);
  return own;
}

size_t ColumnsOf(const OwnValuesRequest& request) {
  return std::max<size_t>(request.columns.size(), 1);
}

absl::Status PrintValues(std::span<const std::string_view> values, bool json) {
  const auto has_line_end = [](std::string_view value) {
    return value.find('\n') != std::string_view::npos;
  };
  if (!json && std::ranges::any_of(values, has_line_end))
    return absl::InvalidArgumentError(
        "a common value holds a line end, so it would look like two; pass --json");
  const bool to_terminal = OutputIsTerminal();
  std::string lines;
  for (const std::string_view value : values) {
    if (json) {
      lines += JsonLine(JsonBytes(value));
    } else {
      lines += value;
    }
    if (to_terminal) {
      CURVESUM_RETURN_IF_ERROR(PrintLine(std::exchange(lines, {})));
    } else {
      lines += '\n';
    }
  }
  return Print(lines);
}

}  // namespace

absl::Status Run(const AskRequest& request) {
  ForbidCoreDumps();
  CURVESUM_RETURN_IF_ERROR(RefuseTerminal("request"));
  if (request.state == "-")
    return absl::InvalidArgumentError(
        "--state needs a file, since standard output gets the request");
  // Before the work, and again when the file is made.
  if (access(request.state.c_str(), F_OK) == 0)
    return At(request.state, CreateSecretFile(request.state, ""));
  CURVESUM_ASSIGN_OR_RETURN(const verify::DistinctValues own, ReadValues(request));
  CURVESUM_ASSIGN_OR_RETURN(
      const oprf::Question question,
      oprf::Ask(request.suite.value_or(Suite()), own.values(), request.count_only,
                OnThreads(request.threads), ColumnsOf(request)));
  CURVESUM_RETURN_IF_ERROR(At(request.state, CreateSecretFile(request.state, question.state)));
  const absl::Status printed = Print(question.request);
  if (!printed.ok()) unlink(request.state.c_str());
  return printed;
}

absl::Status Run(const AnswerRequest& request) {
  ForbidCoreDumps();
  CURVESUM_RETURN_IF_ERROR(RefuseTerminal("reply"));
  if (request.request == "-" && request.paths[0] == "-")
    return absl::InvalidArgumentError("standard input cannot have both the request and the values");
  CURVESUM_ASSIGN_OR_RETURN(const std::string file,
                            AtFile(request.request, ReadBytes(request.request, /*secret=*/false)));
  CURVESUM_ASSIGN_OR_RETURN(const oprf::IntersectionRequest asked,
                            AtFile(request.request, oprf::IntersectionRequest::Parse(file)));
  if (request.count_only && !asked.count_only) {
    return At(input::InputName(request.request),
              absl::PermissionDeniedError(
                  "it asks for the common values, and --count-only allows only their number"));
  }
  if (asked.columns != ColumnsOf(request)) {
    return At(input::InputName(request.request),
              absl::InvalidArgumentError(absl::StrCat(
                  "each of its values is made of ", asked.columns,
                  asked.columns == 1 ? " column" : " columns",
                  ", so none would match; pass --column as often, in the same order")));
  }
  CURVESUM_ASSIGN_OR_RETURN(const verify::DistinctValues own, ReadValues(request));
  CURVESUM_ASSIGN_OR_RETURN(
      const std::string reply,
      AtFile(request.request, oprf::Answer(asked, own.values(), OnThreads(request.threads))));
  return Print(reply);
}

absl::Status Run(const FinishRequest& request) {
  ForbidCoreDumps();
  CURVESUM_ASSIGN_OR_RETURN(const std::string file,
                            AtFile(request.state, ReadBytes(request.state, /*secret=*/true)));
  CURVESUM_ASSIGN_OR_RETURN(const oprf::IntersectionState state,
                            AtFile(request.state, oprf::IntersectionState::Parse(file)));
  CURVESUM_ASSIGN_OR_RETURN(const std::string reply,
                            AtFile(request.reply, ReadBytes(request.reply, /*secret=*/false)));
  CURVESUM_ASSIGN_OR_RETURN(
      const oprf::Intersection common,
      AtFile(request.reply, oprf::Finish(state, reply, OnThreads(request.threads))));
  if (state.count_only) return PrintLine(absl::StrCat(common.count));
  // The value of several columns is JSON already, if they are text.
  const bool are_json = state.columns > 1 && std::ranges::all_of(common.values, IsUtf8);
  return PrintValues(common.values, request.json && !are_json);
}

}  // namespace curvesum::cli
