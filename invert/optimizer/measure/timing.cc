#include "curvesum/invert/optimizer/measure/timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <numeric>
#include <random>
#include <set>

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
class Runner {
 public:
  Runner(const PlanKey& key, const Program& program, Random& random) : program_(&program) {
    const auto width =
        key.use == internal::PlanUse::kLanes ? internal::Width::kLanes : internal::Width::kSingle;
    invert_ = internal::FindInvertKernels(key.backend)->For(key.m, width).invert;
    map_bytes_ = StoredMapBytes(key.m, program.form);
    for (const internal::Instruction& step : std::span(program.steps, program.size)) {
      if (step.map != nullptr) maps_.insert(step.map);
    }
    for (uint64_t& word : value_) word = random();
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
    if (const size_t bytes = maps_.size() * map_bytes_; bytes <= kMaxBytesToWarm) {
      for (const void* map : maps_) {
        const auto* data = static_cast<const volatile char*>(map);
        for (size_t at = 0; at < map_bytes_; at += kCacheLine) static_cast<void>(data[at] + 0);
      }
      left = std::min(kSettlingPerByte * static_cast<double>(bytes), kMaxSettling);
    }
    while (left >= 0) left -= Run();
  }

  double Run() {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < repeats_; ++i) {
      // Inversion undoes itself, so without this two values would use the same few table rows.
      value_[0] ^= weyl_ += 0x9e3779b97f4a7c15;
      invert_(*program_, value_, value_);
    }
    return NanosecondsSince(start);
  }

  alignas(kCacheLine) uint64_t value_[internal::kMaxWords * internal::kMaxLanes];
  const Program* program_;
  decltype(internal::InvertKernels::invert) invert_;
  std::set<const void*> maps_;
  size_t map_bytes_;
  uint64_t weyl_ = 0;
  int repeats_ = 2;
};

class GroupTimer {
 public:
  GroupTimer(const ProgramGroup& group, Random& random) : order_(group.programs.size()) {
    for (const Program& program : group.programs) runners_.emplace_back(group.key, program, random);
    std::iota(order_.begin(), order_.end(), 0);
  }

  // The order changes, so that no program always inherits the same state of the CPU.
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

std::vector<std::vector<Timing>> TimePrograms(std::span<const ProgramGroup> groups,
                                              const TimingOptions& options) {
  Random random(1);
  std::vector<GroupTimer> timers;
  for (const ProgramGroup& group : groups) timers.emplace_back(group, random);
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
