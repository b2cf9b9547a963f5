#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/bazel/usable_cpus.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/differences.h"
#include "curvesum/cli/digester.h"
#include "curvesum/cli/guards.h"
#include "curvesum/cli/input/file_source.h"
#include "curvesum/cli/manifest.h"
#include "curvesum/cli/progress.h"
#include "curvesum/cli/sum.h"

namespace curvesum::cli {
namespace {

// A file with more is no manifest, and reading on would only flood the screen.
constexpr uint64_t kMaxMalformedLines = 10;

class Checker {
 public:
  explicit Checker(const CheckRequest& request)
      : request_(request), threads_(request.threads ? *request.threads : UsableCpus()) {}

  Exit Run() {
    for (const std::string& manifest : request_.paths) {
      const absl::Status status = CheckManifest(manifest);
      if (!printed_.ok()) return Report(printed_);
      Fail(At(InputName(manifest), status));
    }
    if (mismatches_ > 0) {
      Advise(absl::StrCat(mismatches_, " of ", compared_, " digests did NOT match"));
    }
    if (plain_mismatch_) {
      Advise(
          "a plain manifest line records no input flags and no --domain: pass those that made "
          "it, or keep the output of `digest --json`, which also explains a mismatch");
    }
    if (flags_unused_) Advise("JSON lines were checked with their own flags, not those given here");
    if (failed_) return Exit::kError;
    return mismatches_ > 0 ? Exit::kMismatch : Exit::kOk;
  }

 private:
  void Fail(const absl::Status& status) { failed_ |= Report(status) != Exit::kOk; }

  void Advise(std::string_view message) const {
    if (!request_.status) Warn(message);
  }

  absl::Status CheckManifest(const std::string& manifest) {
    absl::StatusOr<std::unique_ptr<ByteSource>> source = OpenFile(manifest);
    if (!source.ok()) return source.status();
    input_taken_ |= manifest == kStandardInput;
    uint64_t malformed = 0;
    uint64_t entries = 0;
    const uint64_t skipped_before = skipped_;
    const absl::Status status = ReadManifest(
        *std::move(source), [&](uint64_t line, const absl::StatusOr<ManifestEntry>& entry) {
          ++entries;
          const absl::Status fault = AtLine(line, entry.ok() ? CheckEntry(*entry) : entry.status());
          if (!fault.ok() && ++malformed > kMaxMalformedLines) {
            return absl::InvalidArgumentError("too many malformed lines; is this a manifest?");
          }
          Fail(At(InputName(manifest), fault));
          return printed_;
        });
    if (!status.ok() || entries > skipped_ - skipped_before) return status;
    return absl::InvalidArgumentError(entries == 0 ? "no digests to check"
                                                   : "none of its files exists");
  }

  // Fails only if the entry itself is at fault.
  absl::Status CheckEntry(const ManifestEntry& entry) {
    if (entry.paths.empty()) return absl::InvalidArgumentError("the digest has no file name");
    const Summary& expected = entry.summary;
    const Recipe& recipe = entry.recipe ? *entry.recipe : request_.recipe;
    flags_unused_ |= recipe != request_.recipe && request_.recipe != Recipe();
    const bool per_column = !expected.columns.empty() && expected.columns.front().digest;
    const absl::StatusOr<Digester> digester =
        Digester::Create(expected.digest.suite(), recipe, per_column, threads_);
    if (!digester.ok()) return digester.status();
    if (!request_.status) WarnIfWeak(expected.digest.suite());

    if (request_.ignore_missing && std::ranges::all_of(entry.paths, IsMissing)) {
      ++skipped_;
      return absl::OkStatus();
    }
    const std::string label = absl::StrJoin(entry.paths, " + ");
    Total total;
    for (const std::string& path : entry.paths) {
      const absl::Status status = AddFile(path, *digester, entry.recipe.has_value(), total);
      if (status.ok()) continue;
      Fail(At(InputName(path), status));
      PrintVerdict(label, "FAILED open or read");
      return absl::OkStatus();
    }
    Compare(label, entry, total.summary());
    return absl::OkStatus();
  }

  absl::Status AddFile(const std::string& path, const Digester& digester, bool has_recipe,
                       Total& total) {
    if (path == kStandardInput && std::exchange(input_taken_, true)) {
      return absl::InvalidArgumentError(
          "it can be read only once, for a manifest or for one digest");
    }
    absl::StatusOr<std::unique_ptr<ByteSource>> source =
        OpenInput(path, has_recipe || request_.format_given, progress_);
    if (!source.ok()) return source.status();
    const absl::StatusOr<Digester::Result> result = digester.Read(*std::move(source));
    if (!result.ok()) return result.status();
    if (!result->warning.empty() && !request_.quiet) {
      Advise(absl::StrCat(InputName(path), ": ", result->warning));
    }
    return total.Add(result->summary);
  }

  void Compare(const std::string& label, const ManifestEntry& entry, const Summary& found) {
    ++compared_;
    if (found.digest == entry.summary.digest) {
      if (!request_.quiet) PrintVerdict(label, "OK");
      return;
    }
    ++mismatches_;
    plain_mismatch_ |= !entry.recipe;
    PrintVerdict(label, "FAILED");
    if (!entry.recipe || request_.status) return;
    for (const std::string& line :
         Differences(entry.summary, found, entry.recipe->input.is_table())) {
      Say(absl::StrCat(InputName(label), ": ", line));
    }
  }

  void PrintVerdict(std::string_view label, std::string_view verdict) {
    if (request_.status) return;
    printed_.Update(PrintLine(LineWithName("", label, absl::StrCat(": ", verdict))));
  }

  const CheckRequest& request_;
  const int threads_;
  Progress progress_;
  absl::Status printed_;
  uint64_t compared_ = 0;
  uint64_t mismatches_ = 0;
  uint64_t skipped_ = 0;
  bool failed_ = false;
  bool input_taken_ = false;
  bool plain_mismatch_ = false;
  bool flags_unused_ = false;
};

}  // namespace

Exit Run(const CheckRequest& request) {
  // A bad --domain is the user's fault, not that of each line.
  const absl::Status status = Digester::Create(Suite(), request.recipe, false, 1).status();
  return status.ok() ? Checker(request).Run() : Report(status);
}

}  // namespace curvesum::cli
