// Nothing here depends on how fast the machine is.

#include <filesystem>
#include <numeric>

#include "curvesum/invert/internal/built_in_plans.h"
#include "curvesum/invert/optimizer/measure/commands.h"
#include "curvesum/invert/optimizer/measure/contest.h"
#include "curvesum/invert/optimizer/measure/cost_file.h"
#include "curvesum/invert/optimizer/measure/job_gains.h"
#include "curvesum/invert/optimizer/paper_plans.h"
#include "curvesum/invert/plans/files.h"
#include "curvesum/invert/plans/plans_file.h"
#include "curvesum/tests/invert/plans/support.h"

namespace curvesum::optimizer {
namespace {

using internal::Backend;
using internal::PlanKey;
using internal::PlanUse;
using internal::ReadFile;
using internal::ReplaceFile;
using testing::Refused;

constexpr PlanKey kKey = {Backend::portable, 127, PlanUse::kVariableTime};

MeasureScope Quick(int m = 127) { return {.fields = {m}, .backends = {}, .seconds = 0.001}; }

TEST(Statistics, TheIntervalIsThatOfTheSignTest) {
  // The ranks, from 1, that tables of the binomial distribution give for 99%.
  for (const auto [n, rank] : {std::pair(1, 1), {8, 1}, {12, 2}, {20, 4}, {100, 37}, {2000, 942}}) {
    std::vector<double> samples(n);
    std::iota(samples.rbegin(), samples.rend(), 1);
    const Estimate estimate = EstimateMedian(samples);
    EXPECT_EQ(estimate.median, (n + 1) / 2.0);
    EXPECT_EQ(estimate.low, rank) << n;
    EXPECT_EQ(estimate.high, n + 1 - rank) << n;
  }
}

TEST(Statistics, PairingCancelsSharedNoise) {
  const Estimate ratio = EstimateRatio(std::vector{1.0, 9.0, 4.0}, std::vector{2.0, 18.0, 8.0});
  EXPECT_EQ(ratio.low, 0.5);
  EXPECT_EQ(ratio.high, 0.5);
}

TEST(Statistics, FitsALine) {
  const Line line = FitLine(std::vector{1.0, 2.0, 3.0, 4.0}, std::vector{6.0, 5.0, 7.0, 10.0});
  EXPECT_NEAR(line.intercept, 3.5, 1e-12);
  EXPECT_NEAR(line.slope, 1.4, 1e-12);
}

TEST(TimePlans, GivesPairedSamplesAndRefusesBadPlans) {
  std::vector<PlanGroup> groups = {{kKey, {PaperHaswellPlan(127), DefaultPlan(kKey)}}};
  double done = 0;
  const std::vector<Timing> timings =
      TimePlans(groups, {.seconds = 0, .progress = [&](double share) { done = share; }})->at(0);
  EXPECT_EQ(done, 1);
  ASSERT_EQ(timings.size(), 2);
  for (const Timing& timing : timings) {
    EXPECT_EQ(timing.samples.size(), kLeastSamples);
    EXPECT_GT(timing.nanoseconds.low, 0);
  }
  groups[0].key.m = 163;
  EXPECT_TRUE(Refused(TimePlans(groups).status(), "the chain ends at 126"));
  groups[0].key = {Backend::avx2_simde, 127};
  EXPECT_TRUE(Refused(TimePlans(groups).status(), "back end"));
}

// Pretends that `special` takes `time`, but `spread` more in one round, and any other plan 100.
std::vector<Timing> Pretend(const Contest& contest, const internal::Plan& special, double time,
                            double spread = 0) {
  std::vector<Timing> timings;
  for (const internal::Plan& plan : contest.entrants().plans) {
    std::vector<double> samples(kLeastSamples, plan == special ? time : 100);
    if (plan == special) samples[0] += spread;
    timings.push_back({EstimateMedian(samples), samples});
  }
  return timings;
}

const CostModel kSomeCosts = {10, 5, {{4, 8192, {12, 12, 12, 12}}}};

TEST(Contest, TheDefaultStaysUnlessTheGainIsBeyondTheInterval) {
  const internal::Plan usual = DefaultPlan(kKey);
  Contest contest = Contest::Create(kKey, kSomeCosts, std::nullopt).value();
  contest.Shortlist(Pretend(contest, usual, 110));
  const Outcome gain = contest.Decide(Pretend(contest, usual, 125));
  EXPECT_NE(gain.plan, usual);
  EXPECT_EQ(gain.ratios[kDefaultRival].median, 0.8);
  EXPECT_EQ(contest.Decide(Pretend(contest, usual, 125, -30)).plan, usual);
  EXPECT_EQ(contest.Decide(Pretend(contest, usual, 90, 20)).plan, usual);
  EXPECT_EQ(contest.Decide(Pretend(contest, usual, 100)).plan, usual);
}

TEST(Contest, ARivalWinsOnlyBeyondTheIntervalAndWithinTheBound) {
  const internal::Plan paper = PaperHaswellPlan(127);
  ASSERT_NE(paper, DefaultPlan(kKey));
  Contest open = Contest::Create(kKey, kSomeCosts, std::nullopt).value();
  open.Shortlist(Pretend(open, paper, 110));
  EXPECT_EQ(open.Decide(Pretend(open, paper, 125)).ratios[kPaperRival].median, 0.8);
  EXPECT_NE(open.Decide(Pretend(open, paper, 90, 20)).plan, paper);
  EXPECT_EQ(open.Decide(Pretend(open, paper, 90)).plan, paper);

  Contest bounded = Contest::Create(kKey, kSomeCosts, 20'000).value();
  bounded.Shortlist(Pretend(bounded, paper, 50));
  const Outcome outcome = bounded.Decide(Pretend(bounded, paper, 50));
  EXPECT_EQ(outcome.bytes, 2 * 8192);
  EXPECT_EQ(outcome.ratios[kPaperRival].median, 2);
  EXPECT_TRUE(outcome.over_max_bytes[kPaperRival]);
  EXPECT_FALSE(open.Decide(Pretend(open, paper, 50)).over_max_bytes[kPaperRival]);
}

TEST(JobGains, FollowFromTheOutcomes) {
  std::vector<PlanKey> keys;
  std::vector<Outcome> outcomes;
  for (const int m : {127, 163}) {
    for (const PlanUse use : internal::kPlanUses) {
      const PlanKey& key = keys.emplace_back(PlanKey{internal::ActiveBackendOrDie(), m, use});
      Outcome& outcome = outcomes.emplace_back(Outcome{DefaultPlan(key), 0, {100, 100, 100}, {}});
      outcome.ratios[kDefaultRival].median = m == 163 && use == PlanUse::kVariableTime ? 0.81 : 1;
    }
  }
  const std::string text = DescribeJobGains(keys, outcomes, {.seconds = 0});
  for (const char* line : {"  Invert:          nothing",
                           "  InvertVartime:   10.0% on average, and 19.0% in GF(2^163)\n",
                           "  InvertBatch:     nothing", "  HashToCurve:     nothing",
                           "  gls254 digests:  nothing", " portable "}) {
    EXPECT_NE(text.find(line), std::string::npos) << line << text;
  }
  const std::string without_127 =
      DescribeJobGains(std::span(keys).last(3), std::span(outcomes).last(3), {.seconds = 0});
  EXPECT_NE(without_127.find("pass --field 127"), std::string::npos) << without_127;

  outcomes[0].ratios[kDefaultRival].median = 0.5;  // for Invert in GF(2^127)
  const std::string faster = DescribeJobGains(keys, outcomes, {.seconds = 0});
  const size_t line = faster.find("  HashToCurve:");
  ASSERT_NE(line, std::string::npos) << faster;
  EXPECT_TRUE(faster.substr(0, faster.find('\n', line)).ends_with("% in GF(2^127)")) << faster;
  EXPECT_NE(faster.find("  gls254 digests:  nothing"), std::string::npos) << faster;
}

TEST(Measure, WritesEveryUseWithTheKindsThatItAllows) {
  const std::string path = testing::NewFolder() + "/costs";
  ASSERT_EQ(RunMeasure({.scope = Quick(), .output = path}), absl::OkStatus());
  const CostFile file = ReadCostFile(path).value();
  EXPECT_FALSE(file.cpu.empty());
  EXPECT_EQ(file.costs.size(), internal::kPlanUseCount);
  for (const auto& [key, costs] : file.costs) {
    EXPECT_EQ(key.backend, internal::ActiveBackendOrDie());
    EXPECT_EQ(costs.model.tables.size(), key.use == PlanUse::kVariableTime ? 6 : 1);
    for (const TableKind& kind : costs.model.tables) EXPECT_EQ(kind.lookup_costs.size(), 6);
  }
}

TEST(Measure, RefusesBadOptions) {
  EXPECT_TRUE(Refused(RunMeasure({Quick(128), ""}), "no field of degree 128"));
  EXPECT_TRUE(Refused(RunMeasure({{{}, {"abacus"}}, ""}), "unknown back end \"abacus\""));
  EXPECT_TRUE(Refused(RunMeasure({{{}, {}, 0}, ""}), "--seconds is 0"));
  EXPECT_TRUE(Refused(RunMeasure({Quick(), testing::NewFolder() + "/no/file"}), "cannot write"));
}

TEST(Tune, KeepsOtherPlansAndAddsTheFlagOnce) {
  const std::string checkout = testing::NewFolder();
  setenv("BUILD_WORKSPACE_DIRECTORY", checkout.c_str(), 1);
  const TuneOptions options = {.scope = Quick(), .output = "", .use = true, .max_bytes = 0};
  EXPECT_TRUE(Refused(RunTune(options), "name a file with --output"));

  const PlanKey other = {Backend::avx2, 571, PlanUse::kLanes};
  const internal::PlansFile old = {{other, {"another CPU", DefaultPlan(other)}}};
  const std::string tuned = checkout + "/invert/plans/tuned.json";
  std::filesystem::create_directories(checkout + "/invert/plans");
  ASSERT_TRUE(ReplaceFile(checkout + "/invert/plans/default.json", "").ok());
  ASSERT_TRUE(ReplaceFile(tuned, FormatPlansFile(old)).ok());
  ASSERT_TRUE(ReplaceFile(checkout + "/user.bazelrc", "# mine\n\nbuild -j 2").ok());
  for (int run = 0; run < 2; ++run) {
    ASSERT_EQ(RunTune(options), absl::OkStatus());
    EXPECT_EQ(ReadFile(checkout + "/user.bazelrc").value(),
              "# mine\n\nbuild -j 2\nbuild --//invert/plans:file=//invert/plans:tuned.json\n");
  }
  internal::PlansFile plans = internal::ParseFile(tuned, internal::ParsePlansFile).value();
  EXPECT_EQ(plans.extract(other).mapped(), old.at(other));
  EXPECT_EQ(plans.size(), internal::kPlanUseCount);
  for (const auto& [key, entry] : plans) EXPECT_TRUE(TablesOf(entry.plan).empty());
}

TEST(Tune, LeavesAFileOfAnotherKindAlone) {
  const std::string path = testing::NewFolder() + "/notes";
  ASSERT_TRUE(ReplaceFile(path, "notes").ok());
  EXPECT_TRUE(Refused(RunTune({.scope = Quick(), .output = path}), "choose another --output"));
  EXPECT_TRUE(Refused(RunTune({.scope = Quick(), .output = path, .use = true}), "leave out"));
  EXPECT_EQ(ReadFile(path).value(), "notes");
}

}  // namespace
}  // namespace curvesum::optimizer
