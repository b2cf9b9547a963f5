#include "curvesum/invert/optimizer/measure/timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <memory>
#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "curvesum/field/internal/linear_map.h"
#include "curvesum/invert/internal/inverter.h"

namespace curvesum::internal {
CURVESUM_DEFINE_TABLE_FINDER(FindInvertKernels, PerField<InvertKernels>, kInvertKernels)
}  // namespace curvesum::internal

namespace curvesum::optimizer {
namespace {

using Clock = std::chrono::steady_clock;
using Random = std::mt19937_64;
using internal::PlanKey;
using internal::Program;

// Long beside a reading of the clock and the waking of a vector unit, but short beside the time
// between interrupts.
constexpr double kSampleNanoseconds = 40e3;
// A group keeps one round in this many.
constexpr size_t kRoundsPerKept = 4;
constexpr size_t kLeastRounds = kRoundsPerKept * kLeastSamples;
constexpr size_t kCacheLine = 64;
// More than this would not stay in the cache of a shared machine.
constexpr size_t kMaxBytesToWarm = size_t{16} << 20;
// In nanoseconds: enough for look-ups to visit each line several times.
constexpr double kSettlingPerByte = 0.5;
constexpr double kMaxSettling = 2e6;

double NanosecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

// What an interval with nothing in it reads as.
double ClockOverhead() {
  std::vector<double> samples(101);
  for (double& sample : samples) sample = NanosecondsSince(Clock::now());
  return EstimateMedian(samples).median;
}

// Runs one program again and again on its own output.
Job JobOf(const PlanKey& key, const Program& program, Random& random) {
  struct State {
    alignas(kCacheLine) uint64_t value[internal::kMaxWords * internal::kMaxLanes];
    uint64_t weyl;
  };
  const auto state = std::make_shared<State>();
  for (uint64_t& word : state->value) word = random();
  const auto width =
      key.use == internal::PlanUse::kLanes ? internal::Width::kLanes : internal::Width::kSingle;
  const auto invert = internal::FindInvertKernels(key.backend)->For(key.m, width).interpret.on_pack;
  Job job = {.run = [state, invert, &program](int repeats) {
    for (int i = 0; i < repeats; ++i) {
      // Inversion undoes itself, so without this two values would use the same few table rows.
      state->value[0] ^= state->weyl += 0x9e3779b97f4a7c15;
      invert(program, state->value, state->value);
    }
  }};
  for (const internal::Instruction& step : std::span(program.steps, program.size)) {
    if (step.map != nullptr) job.maps.insert(step.map);
  }
  job.map_bytes = StoredMapBytes(key.m, program.form);
  return job;
}

class Runner {
 public:
  explicit Runner(const Job& job) : job_(&job) {
    Warm();
    while (std::min(Run(), Run()) < kSampleNanoseconds) repeats_ += repeats_ / 2;
  }

  // The nanoseconds of one run, with warm caches.
  double Sample(double clock_overhead) {
    Warm();
    return (Run() - clock_overhead) / repeats_;
  }

 private:
  // Reading the maps brings them in from memory, and running then settles which lines each level of
  // the cache holds. Maps that are too large for that are timed cold.
  void Warm() {
    double left = 0;
    if (const size_t bytes = job_->maps.size() * job_->map_bytes; bytes <= kMaxBytesToWarm) {
      for (const void* map : job_->maps) {
        const auto* data = static_cast<const volatile char*>(map);
        for (size_t at = 0; at < job_->map_bytes; at += kCacheLine) static_cast<void>(data[at] + 0);
      }
      left = std::min(kSettlingPerByte * static_cast<double>(bytes), kMaxSettling);
    }
    while (left >= 0) left -= Run();
  }

  double Run() {
    const Clock::time_point start = Clock::now();
    job_->run(repeats_);
    return NanosecondsSince(start);
  }

  const Job* job_;
  int repeats_ = 2;
};

class GroupTimer {
 public:
  explicit GroupTimer(std::span<const Job> jobs)
      : runners_(jobs.begin(), jobs.end()), order_(jobs.size()) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  // The order changes, so that no job always inherits the same state of the CPU.
  void TimeRound(double clock_overhead, Random& random) {
    std::ranges::shuffle(order_, random);
    Round round = {.samples = std::vector<double>(runners_.size())};
    for (const size_t i : order_) {
      round.samples[i] = runners_[i].Sample(clock_overhead);
      round.slowness += std::log(round.samples[i]);
    }
    rounds_.push_back(std::move(round));
  }

  std::vector<Timing> Finish() {
    std::ranges::sort(rounds_, {}, &Round::slowness);
    rounds_.resize(rounds_.size() / kRoundsPerKept);
    std::vector<Timing> timings(runners_.size());
    for (size_t i = 0; i < timings.size(); ++i) {
      for (const Round& round : rounds_) timings[i].samples.push_back(round.samples[i]);
      timings[i].nanoseconds = EstimateMedian(timings[i].samples);
    }
    return timings;
  }

 private:
  struct Round {
    std::vector<double> samples;
    double slowness = 0;
  };

  std::vector<Runner> runners_;
  std::vector<size_t> order_;
  std::vector<Round> rounds_;
};

}  // namespace

absl::Status CheckRunnable(const PlanKey& key) {
  absl::Status status = internal::CheckField(key.m);
  status.Update(internal::BackendFromName(NameOf(key.backend)).status());
  if (!status.ok() || HasField(key.backend, key.m)) return status;
  return absl::FailedPreconditionError(absl::StrCat("this build leaves out GF(2^", key.m, ")"));
}

std::vector<std::vector<Timing>> TimeJobs(std::span<const std::vector<Job>> groups,
                                          const TimingOptions& options) {
  Random random(1);
  std::vector<GroupTimer> timers(groups.begin(), groups.end());
  if (timers.empty()) return {};

  const double clock_overhead = ClockOverhead();
  const Clock::time_point start = Clock::now();
  double done = 0;
  for (size_t rounds = 1; done < 1; ++rounds) {
    for (GroupTimer& timer : timers) timer.TimeRound(clock_overhead, random);
    const double seconds = NanosecondsSince(start) / 1e9;
    done = std::min(static_cast<double>(rounds) / kLeastRounds,
                    seconds < options.seconds ? seconds / options.seconds : 1);
    if (options.progress) options.progress(done);
  }

  std::vector<std::vector<Timing>> timings;
  for (GroupTimer& timer : timers) timings.push_back(timer.Finish());
  return timings;
}

std::vector<std::vector<Timing>> TimePrograms(std::span<const ProgramGroup> groups,
                                              const TimingOptions& options) {
  Random random(1);
  std::vector<std::vector<Job>> jobs;
  for (const auto& [key, programs] : groups) {
    std::vector<Job>& group = jobs.emplace_back();
    for (const Program& program : programs) group.push_back(JobOf(key, program, random));
  }
  return TimeJobs(jobs, options);
}

absl::StatusOr<std::vector<std::vector<Timing>>> TimePlans(std::span<const PlanGroup> groups,
                                                           const TimingOptions& options) {
  std::deque<internal::Inverter> inverters;
  std::vector<ProgramGroup> programs;
  for (const auto& [key, plans] : groups) {
    if (absl::Status status = CheckRunnable(key); !status.ok()) return status;
    programs.push_back({.key = key, .programs = {}});
    for (const internal::Plan& plan : plans) {
      if (absl::Status status = ValidatePlan(plan, key.m, key.use); !status.ok()) return status;
      inverters.emplace_back(internal::Field(key.backend, key.m), plan, key.use);
      programs.back().programs.push_back(inverters.back().program());
    }
  }
  return TimePrograms(programs, options);
}

}  // namespace curvesum::optimizer
