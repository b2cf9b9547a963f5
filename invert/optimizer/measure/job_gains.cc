#include "curvesum/invert/optimizer/measure/job_gains.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/invert/internal/built_in_plans.h"
#include "curvesum/invert/internal/inverter.h"

namespace curvesum::optimizer {
namespace {

using internal::Backend;
using internal::kMaxBatch;
using internal::PlanKey;
using internal::PlanUse;

// That of the default suite, whose GF(2^254) inverts by its norm in this field.
constexpr int kDigestField = 127;
// A batch of a digest's elements shares one each for the map, the pairs and the sum.
constexpr int kInversionsPerBatch = 3;
// One message takes one for the map, and one for all that follows.
constexpr int kInversionsPerMessage = 2;

// For each field, a job's time with the tuned plan over that with the default.
using Ratios = std::map<int, double>;

Job InvertBatchJob(const PlanKey& key, const internal::Plan& plan) {
  const auto inverter =
      std::make_shared<internal::Inverter>(internal::Field(key.backend, key.m), plan, key.use);
  inverter->KeepToTheInterpreter();
  std::vector<uint64_t> words(kMaxBatch * internal::WordsOf(key.m));
  std::iota(words.begin(), words.end(), 1);
  return {.run = [inverter, words](int repeats) mutable {
    for (int i = 0; i < repeats; ++i) inverter->InvertBatch(words.data(), words.data(), kMaxBatch);
  }};
}

// One repeat adds a batch of new elements.
Job DigestJob(Backend backend) {
  struct Element {
    uint64_t words[4];
  };
  const internal::ScopedBackend scoped(backend);
  return {.run = [set = Multiset::Create(Suite()).value(), next = uint64_t{0},
                  elements = std::vector<Element>(kMaxBatch),
                  views = std::vector<std::string_view>(kMaxBatch)](int repeats) mutable {
    for (int i = 0; i < repeats; ++i) {
      for (size_t k = 0; k < kMaxBatch; ++k) {
        elements[k].words[0] = next++;
        views[k] = {reinterpret_cast<const char*>(&elements[k]), sizeof(Element)};
      }
      set.AddAll(views);
    }
  }};
}

Job HashToCurveJob(Backend backend) {
  const internal::ScopedBackend scoped(backend);
  return {.run = [hasher = CurveHasher::Create(Suite(), "tune").value()](int repeats) {
    for (int i = 0; i < repeats; ++i) hasher.HashToCurve("a message");
  }};
}

std::string GainLine(std::string_view job, const Ratios& ratios) {
  std::string line = absl::StrFormat("  %-17s", absl::StrCat(job, ":"));
  if (ratios.empty())
    return absl::StrCat(line, "not tuned, for which pass --field ", kDigestField, "\n");
  const auto best = std::ranges::min_element(ratios, {}, &Ratios::value_type::second);
  double logarithms = 0;
  for (const auto& [m, ratio] : ratios) logarithms += std::log(ratio);
  const double mean = std::exp(logarithms / static_cast<double>(ratios.size()));
  // The defaults may be over --max-bytes.
  if (mean > 1.0005) return absl::StrFormat("%snothing: it takes %.2f times as long\n", line, mean);
  if (best->second > 0.9995) return line + "nothing measurable\n";
  if (ratios.size() > 1) {
    absl::StrAppendFormat(&line, "%.1f%% on average, and ", 100 * (1 - mean));
  }
  return absl::StrFormat("%s%.1f%% in GF(2^%d)\n", line, 100 * (1 - best->second), best->first);
}

std::string BackendAdvice(Backend tuned, std::span<const Backend> backends,
                          std::span<const Timing> timings) {
  std::string text = "Nanoseconds for each element of a digest:";
  const size_t own = std::ranges::find(backends, tuned) - backends.begin();
  size_t fastest = own;
  for (size_t i = backends.size(); i-- > 0;) {
    absl::StrAppendFormat(&text, " %s %.1f%s", NameOf(backends[i]),
                          timings[i].nanoseconds.median / kMaxBatch, i == 0 ? ".\n" : ",");
    if (EstimateRatio(timings[i].samples, timings[fastest].samples).high < 1) fastest = i;
  }
  if (fastest == own)
    return absl::StrCat(text, "No back end is faster than ", NameOf(tuned), ".\n");
  const std::string_view name = NameOf(backends[fastest]);
  if (fastest + 1 == backends.size())
    return absl::StrCat(text, "The fastest is ", name, ", which is the default here.\n");
  return absl::StrCat(text, "The fastest is ", name, ". To use it, set CURVESUM_BACKEND=", name,
                      ".\n");
}

}  // namespace

std::string DescribeJobGains(std::span<const PlanKey> keys, std::span<const Outcome> outcomes,
                             const TimingOptions& options) {
  const Backend tuned = keys.front().backend;
  const std::vector<Backend> backends = internal::SupportedBackends();
  std::vector<std::vector<Job>> groups(1);
  for (const Backend backend : backends) groups.front().push_back(DigestJob(backend));
  groups.push_back({HashToCurveJob(tuned)});

  std::map<PlanUse, Ratios> ratios;
  std::vector<int> batch_fields;    // of the later groups
  std::map<PlanUse, double> saved;  // by one inversion in kDigestField
  for (size_t i = 0; i < keys.size(); ++i) {
    const double ratio = outcomes[i].ratios[kDefaultRival].median;
    const bool lanes = keys[i].use == PlanUse::kLanes;
    ratios[keys[i].use][keys[i].m] = lanes ? 1 : ratio;
    if (keys[i].m == kDigestField)
      saved[keys[i].use] = outcomes[i].nanoseconds.median * (1 / ratio - 1);
    if (!lanes || outcomes[i].plan == DefaultPlan(keys[i])) continue;
    batch_fields.push_back(keys[i].m);
    groups.push_back(
        {InvertBatchJob(keys[i], outcomes[i].plan), InvertBatchJob(keys[i], DefaultPlan(keys[i]))});
  }

  const std::vector<std::vector<Timing>> timings = TimeJobs(groups, options);
  for (size_t i = 0; i < batch_fields.size(); ++i) {
    const Estimate ratio = EstimateRatio(timings[i + 2][0].samples, timings[i + 2][1].samples);
    if (ratio.high < 1 || ratio.low > 1) ratios[PlanUse::kLanes][batch_fields[i]] = ratio.median;
  }
  const size_t own = std::ranges::find(backends, tuned) - backends.begin();
  const auto ratio_of_job = [&](PlanUse use, int inversions, const Timing& job) {
    if (!saved.contains(use)) return Ratios();
    return Ratios{{kDigestField, 1 - inversions * saved[use] / job.nanoseconds.median}};
  };
  const Ratios message = ratio_of_job(PlanUse::kConstantTime, kInversionsPerMessage, timings[1][0]);
  const Ratios digest = ratio_of_job(PlanUse::kLanes, kInversionsPerBatch, timings[0][own]);
  return absl::StrCat("The time that each job saves over the default plans:\n",
                      GainLine("Invert", ratios[PlanUse::kConstantTime]),
                      GainLine("InvertVartime", ratios[PlanUse::kVariableTime]),
                      GainLine("InvertBatch", ratios[PlanUse::kLanes]),
                      GainLine("HashToCurve", message), GainLine("gls254 digests", digest),
                      BackendAdvice(tuned, backends, timings.front()));
}

}  // namespace curvesum::optimizer
