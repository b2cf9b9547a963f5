#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/status.h"
#include "curvesum/base/usable_cpus.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/progress.h"
#include "curvesum/cli/standard_input.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/verify/manifest/check.h"
#include "curvesum/verify/manifest/check_tables.h"
#include "curvesum/verify/manifest/manifest.h"
#include "curvesum/verify/report/not_compared.h"

namespace curvesum::cli {
namespace {

using input::InputName;
using verify::ManifestEntry;
using verify::Verdict;

// A file with more is no manifest, and reading on would only flood the screen.
constexpr uint64_t kMaxMalformedLines = 10;

class CheckCommand {
 public:
  explicit CheckCommand(const CheckRequest& request)
      : request_(request),
        options_{.flags = request.flags,
                 .against = request.against ? std::optional(verify::AgainstName(*request.against,
                                                                                request.flags))
                                            : std::nullopt,
                 .table_renames = request.table_renames,
                 .ignore_missing = request.ignore_missing,
                 .threads = request.threads ? *request.threads : UsableCpus(),
                 .before_opening = [this](const std::string& path) { return BeforeOpening(path); },
                 .control = &control_} {}

  Exit Run() {
    if (!options_.table_renames.empty() && !IsAgainstManyTables(options_))
      return Report(absl::InvalidArgumentError("--rename-table needs --against a whole database"));
    for (const std::string& manifest : request_.paths) {
      NoteReading(manifest);
      const absl::Status status =
          request_.against ? CheckAgainst(manifest) : CheckEachEntry(manifest);
      if (!printed_.ok()) return Report(printed_);
      Fail(At(InputName(manifest), status));
    }
    if (mismatches_ > 0)
      Advise(absl::StrCat(mismatches_, " of ", compared_, " digests did NOT match"));
    if (plain_mismatch_) {
      Advise(
          "a plain manifest line records no input flags and no --domain: pass those that made "
          "it, or keep the output of `digest --json`, which also explains a mismatch");
    }
    if (flags_unused_) Advise("JSON lines were checked with their own flags, not those given here");
    if (!request_.status && !input_read_ && compared_ > 0 && StandardInputHasData()) {
      Advise("standard input has data that was not read; to check that instead, pass --against -");
    }
    if (failed_) return Exit::kError;
    return mismatches_ > 0 ? Exit::kMismatch : Exit::kOk;
  }

 private:
  void Fail(const absl::Status& status) { failed_ |= Report(status) != Exit::kOk; }

  void Advise(std::string_view message) const {
    if (!request_.status) Warn(message);
  }

  void NoteReading(const std::string& path) {
    dash_taken_ |= path == input::kStandardInput;
    input_read_ = input_read_ || IsStandardInput(path);
  }

  absl::StatusOr<input::FileOptions> BeforeOpening(const std::string& path) {
    if (path == input::kStandardInput && dash_taken_) {
      return absl::InvalidArgumentError(
          "it can be read only once, for a manifest or for one digest");
    }
    NoteReading(path);
    return progress_.Watch(path);
  }

  absl::Status CheckAgainst(const std::string& manifest) {
    const bool many = IsAgainstManyTables(options_);
    std::vector<ManifestEntry> entries;
    const auto keep = [&](uint64_t line, const absl::StatusOr<ManifestEntry>& entry) {
      if (!entry.ok()) return AtLine(line, entry.status());
      entries.push_back(*entry);
      if (many || entries.size() == 1) return absl::OkStatus();
      return AtLine(
          line,
          absl::InvalidArgumentError(
              "--against needs a manifest with one digest, and this is a second; pick one line, or "
              "make one digest of all the files with `digest --total`"));
    };
    CURVESUM_RETURN_IF_ERROR(verify::ReadManifest(manifest, keep));
    if (entries.empty()) return absl::InvalidArgumentError("no digests to check");
    if (!request_.status) WarnIfWeak(entries[0].summary.digest.suite());
    if (many) return CheckTables(entries, options_, std::bind_front(&CheckCommand::Show, this));
    CURVESUM_ASSIGN_OR_RETURN(const Verdict verdict, CheckEntry(entries[0], options_));
    CURVESUM_RETURN_IF_ERROR(Show(entries.data(), verdict));
    return verdict.kind != Verdict::Kind::kMissing
               ? absl::OkStatus()
               : absl::InvalidArgumentError("the file for --against does not exist");
  }

  absl::Status CheckEachEntry(const std::string& manifest) {
    uint64_t malformed = 0;
    uint64_t entries = 0;
    const uint64_t missing_before = missing_;
    CURVESUM_RETURN_IF_ERROR(verify::ReadManifest(
        manifest, [&](uint64_t line, const absl::StatusOr<ManifestEntry>& entry) {
          ++entries;
          const absl::Status fault = AtLine(line, entry.ok() ? Check(*entry) : entry.status());
          if (!fault.ok() && ++malformed > kMaxMalformedLines) {
            return absl::InvalidArgumentError("too many malformed lines; is this a manifest?");
          }
          Fail(At(InputName(manifest), fault));
          return printed_;
        }));
    if (entries > missing_ - missing_before) return absl::OkStatus();
    return absl::InvalidArgumentError(entries == 0 ? "no digests to check"
                                                   : "none of its files exists");
  }

  // Fails only if the entry itself is at fault.
  absl::Status Check(const ManifestEntry& entry) {
    if (input::Flags given = request_.flags; entry.flags && given != input::Flags()) {
      given.Set("narrow", (*entry.flags)["narrow"]);
      flags_unused_ |= entry.flags != given;
    }
    if (!request_.status) WarnIfWeak(entry.summary.digest.suite());
    CURVESUM_ASSIGN_OR_RETURN(const Verdict verdict, CheckEntry(entry, options_));
    Show(&entry, verdict).IgnoreError();  // printed_ has it.
    return absl::OkStatus();
  }

  absl::Status Show(const ManifestEntry* entry, const Verdict& verdict) {
    for (const std::string& warning : verdict.warnings) {
      if (!request_.quiet) Advise(warning);
    }
    const std::string label = absl::StrJoin(verdict.paths, " + ");
    // Views and their like are named only in JSON, since no digest ever covers them.
    std::vector<input::NotCompared> uncovered;
    std::ranges::copy_if(
        verdict.not_compared, std::back_inserter(uncovered), [](const input::NotCompared& part) {
          return part.uncovered || part.kind == "columns of" || part.kind == "hidden file";
        });
    if (!uncovered.empty() && !request_.status) Say(verify::NotComparedLine(uncovered));
    const bool quiet = request_.status || (request_.quiet && verdict.kind == Verdict::Kind::kMatch);
    if (request_.json && !quiet) printed_.Update(Print(FormatJsonVerdict(entry, verdict) + "\n"));
    switch (verdict.kind) {
      case Verdict::Kind::kMissing:
        ++missing_;
        break;
      case Verdict::Kind::kUnreadable:
        Fail(verdict.error);
        PrintVerdict(label, "FAILED open or read");
        break;
      case Verdict::Kind::kMatch:
        ++compared_;
        if (!request_.quiet) PrintVerdict(label, "OK");
        break;
      case Verdict::Kind::kMismatch:
        ++compared_;
        ++mismatches_;
        plain_mismatch_ |= verdict.found && !entry->flags;
        PrintVerdict(label, "FAILED");
        for (const std::string& line : verdict.differences) {
          if (!request_.status && !request_.json) Say(absl::StrCat(InputName(label), ": ", line));
        }
    }
    return printed_;
  }

  void PrintVerdict(std::string_view label, std::string_view verdict) {
    if (request_.status || request_.json) return;
    printed_.Update(PrintLine(verify::LineWithName("", label, absl::StrCat(": ", verdict))));
  }

  const CheckRequest& request_;
  Control control_{{}, Say};
  const verify::CheckOptions options_;
  Progress progress_;
  absl::Status printed_;
  uint64_t compared_ = 0;
  uint64_t mismatches_ = 0;
  uint64_t missing_ = 0;
  bool failed_ = false;
  bool dash_taken_ = false;  // Whether "-" has been read.
  bool input_read_ = false;  // Whether standard input has been, under any name.
  bool plain_mismatch_ = false;
  bool flags_unused_ = false;
};

}  // namespace

Exit Run(const CheckRequest& request) {
  // A bad --domain is the user's fault, not that of each line.
  const absl::Status status =
      MultisetSum::Create(Suite(), {.domain = request.flags.options().domain}).status();
  return status.ok() ? CheckCommand(request).Run() : Report(status);
}

}  // namespace curvesum::cli
