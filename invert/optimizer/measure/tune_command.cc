#include <cstdio>
#include <cstdlib>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "curvesum/invert/internal/built_in_plans.h"
#include "curvesum/invert/optimizer/measure/commands.h"
#include "curvesum/invert/optimizer/measure/contest.h"
#include "curvesum/invert/optimizer/measure/job_gains.h"
#include "curvesum/invert/optimizer/measure/scope.h"
#include "curvesum/invert/plans/files.h"
#include "curvesum/invert/plans/plans_file.h"

namespace curvesum::optimizer {
namespace {

using internal::PlanKey;
using internal::PlansFile;

constexpr std::string_view kTunedPath = "/invert/plans/tuned.json";
constexpr std::string_view kRcLine = "build --//invert/plans:file=//invert/plans:tuned.json";

// The time for each of the two timings of candidates, and for that of the jobs, as a share of that
// for the costs.
constexpr double kContestShare = 0.25;

struct Destination {
  std::string plans;
  std::string rc_file;  // empty unless it is to be edited
};

absl::StatusOr<Destination> DestinationOf(const TuneOptions& options) {
  if (!options.output.empty()) {
    if (!options.use) return Destination{.plans = options.output, .rc_file = ""};
    return absl::InvalidArgumentError("--use builds with the default file, so leave out --output");
  }
  const char* checkout = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  if (checkout == nullptr ||
      !internal::ReadFile(absl::StrCat(checkout, "/invert/plans/default.json")).ok()) {
    return absl::FailedPreconditionError(
        "name a file with --output, or start this with `./bazelw run` in a checkout of curvesum");
  }
  return Destination{.plans = absl::StrCat(checkout, kTunedPath),
                     .rc_file = options.use ? absl::StrCat(checkout, "/user.bazelrc") : ""};
}

// The plans that are at `path` now, if it can be replaced.
absl::StatusOr<PlansFile> OldPlans(const std::string& path) {
  if (absl::Status status = internal::CheckReplaceable(path); !status.ok()) return status;
  absl::StatusOr<PlansFile> file = internal::ParseFile(path, internal::ParsePlansFile);
  if (file.ok()) return file;
  if (absl::IsNotFound(file.status())) return PlansFile();
  return absl::FailedPreconditionError(
      absl::StrCat(file.status().message(), "; delete that file or choose another --output"));
}

// Puts kRcLine last, where it overrides any other.
absl::Status AddRcLine(const std::string& path) {
  const absl::StatusOr<std::string> old = internal::ReadFile(path);
  if (!old.ok() && !absl::IsNotFound(old.status())) return old.status();
  std::string text;
  if (old.ok()) {
    for (const std::string_view line : absl::StrSplit(*old, '\n')) {
      if (line != kRcLine) absl::StrAppend(&text, line, "\n");
    }
    if (old->empty() || old->ends_with('\n')) text.pop_back();
  }
  return internal::ReplaceFile(path, absl::StrCat(text, kRcLine, "\n"));
}

absl::StatusOr<std::vector<std::vector<Timing>>> TimeEntrants(std::span<const Contest> contests,
                                                              const TimingOptions& options) {
  std::vector<PlanGroup> groups;
  for (const Contest& contest : contests) groups.push_back(contest.entrants());
  return TimePlans(groups, options);
}

absl::StatusOr<std::vector<Outcome>> ChoosePlans(std::span<const PlanKey> keys,
                                                 const CostFile& costs,
                                                 const TuneOptions& options) {
  absl::FPrintF(stderr, "%s: searching\n", NameOf(keys.front().backend));
  std::vector<Contest> contests;
  for (const PlanKey& key : keys) {
    absl::StatusOr<Contest> contest =
        Contest::Create(key, costs.costs.at(key).model, options.max_bytes);
    if (!contest.ok()) return contest.status();
    contests.push_back(*std::move(contest));
  }

  const double seconds = kContestShare * options.scope.seconds;
  const auto first = TimeEntrants(contests, WithProgress("timing candidates", keys, seconds));
  if (!first.ok()) return first.status();
  for (size_t i = 0; i < keys.size(); ++i) contests[i].Shortlist((*first)[i]);

  const auto second = TimeEntrants(contests, WithProgress("checking the winners", keys, seconds));
  if (!second.ok()) return second.status();
  std::vector<Outcome> outcomes;
  for (size_t i = 0; i < keys.size(); ++i) outcomes.push_back(contests[i].Decide((*second)[i]));
  return outcomes;
}

std::string Row(const PlanKey& key, const Outcome& outcome) {
  const Estimate& time = outcome.nanoseconds;
  std::string row = absl::StrFormat(
      "%5d  %-13s %5d %4d %3d %7d %8.1f %6.1f", key.m, NameOf(key.use), outcome.plan.steps.size(),
      TablesOf(outcome.plan).size(), outcome.plan.block_bits, (outcome.bytes + 1023) / 1024,
      time.median, (time.high - time.low) / 2);
  for (size_t rival = 0; rival < outcome.ratios.size(); ++rival) {
    const auto [median, low, high] = outcome.ratios[rival];
    row += rival == kDefaultRival && outcome.plan == DefaultPlan(key)
               ? absl::StrFormat("  %20s", "kept")
               : absl::StrFormat("  %.3f [%.3f, %.3f]", median, low, high);
  }
  return row + "\n";
}

std::string Report(std::span<const PlanKey> keys, std::span<const Outcome> outcomes,
                   std::string_view cpu) {
  std::string text = absl::StrFormat(
      "%s on %s\nRatios are the tuned plan's time over the other's. Intervals are 99%%. B = 0 is "
      "bit matrices.\nThe default is kept unless another plan is faster beyond the interval, or it "
      "is over --max-bytes.\n"
      "field  use           steps maps   B     KiB       ns    +/-",
      NameOf(keys.front().backend), absl::Utf8SafeCHexEscape(cpu));
  for (const std::string_view name : kRivalNames) absl::StrAppendFormat(&text, "  %20s", name);
  text += "\n";
  std::string slower;
  for (size_t i = 0; i < keys.size(); ++i) {
    text += Row(keys[i], outcomes[i]);
    for (size_t r = 0; r < kRivalNames.size(); ++r) {
      if (outcomes[i].ratios[r].low <= 1) continue;
      absl::StrAppend(&slower, "Slower than the ", kRivalNames[r], " plan",
                      outcomes[i].over_max_bytes[r] ? ", which is over --max-bytes: " : ": ",
                      Describe(keys[i]), "\n");
    }
  }
  return text + (slower.empty() ? "No tuned plan is slower than these three, beyond the interval.\n"
                                : slower);
}

std::string NextStep(const TuneOptions& options, const Destination& destination) {
  const std::string wrote =
      absl::StrCat("Wrote ", absl::Utf8SafeCHexEscape(destination.plans), ".\n");
  if (options.use) return wrote + "user.bazelrc names it, so the next build uses it.\n";
  return absl::StrCat(wrote, "To build with it, ",
                      options.output.empty() ? "" : "copy it to invert/plans/tuned.json and ",
                      "add this line to user.bazelrc:\n", kRcLine, "\n");
}

}  // namespace

absl::Status RunTune(const TuneOptions& options) {
  const auto keys_by_backend = KeysByBackend(options.scope);
  if (!keys_by_backend.ok()) return keys_by_backend.status();
  const absl::StatusOr<Destination> destination = DestinationOf(options);
  if (!destination.ok()) return destination.status();
  absl::StatusOr<PlansFile> plans = OldPlans(destination->plans);
  if (!plans.ok()) return plans.status();
  absl::Status status =
      options.use ? internal::CheckReplaceable(destination->rc_file) : absl::OkStatus();
  if (!status.ok()) return status;

  std::string report;
  for (const std::vector<PlanKey>& keys : *keys_by_backend) {
    const CostFile costs = MeasureAloud(keys, options.scope.seconds);
    const absl::StatusOr<std::vector<Outcome>> outcomes = ChoosePlans(keys, costs, options);
    if (!outcomes.ok()) return outcomes.status();
    for (size_t i = 0; i < keys.size(); ++i) (*plans)[keys[i]] = {costs.cpu, (*outcomes)[i].plan};
    const TimingOptions timing =
        WithProgress("timing the jobs", keys, kContestShare * options.scope.seconds);
    absl::StrAppend(&report, Report(keys, *outcomes, costs.cpu), "\n",
                    DescribeJobGains(keys, *outcomes, timing), "\n");
  }

  status = internal::ReplaceFile(destination->plans, FormatPlansFile(*plans));
  if (status.ok() && options.use) status = AddRcLine(destination->rc_file);
  if (!status.ok()) return status;
  return PrintResult(report + NextStep(options, *destination));
}

}  // namespace curvesum::optimizer
