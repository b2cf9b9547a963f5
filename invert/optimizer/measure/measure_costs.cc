#include "curvesum/invert/optimizer/measure/measure_costs.h"

#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "curvesum/field/internal/linear_map.h"
#include "curvesum/invert/internal/inverter.h"

namespace curvesum::optimizer {
namespace {

using internal::MapForm;
using internal::PlanKey;
using internal::Program;

// About as many as a real plan has.
constexpr size_t kSteps = 10;
constexpr size_t kMapsForOverlap = 4;
// The b of the joint fit. The paper has 1 to 10; the last pins the slope for table-free plans.
constexpr double kSquarings[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 40};

// A virtual machine's name for its CPU is often vague, so this adds the model's numbers.
std::string CpuName() {
  std::map<std::string, std::string> facts;
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const std::pair<std::string_view, std::string_view> fact =
        absl::StrSplit(line, absl::MaxSplits(':', 1));
    facts.emplace(absl::StripAsciiWhitespace(fact.first), absl::StripAsciiWhitespace(fact.second));
  }
  utsname system = {};
  uname(&system);
  std::string name = facts.contains("model name") ? facts["model name"] : system.machine;
  if (facts.contains("cpu family")) {
    absl::StrAppend(&name, " (family ", facts["cpu family"], ", model ", facts["model"], ")");
  } else if (facts.contains("CPU part")) {
    absl::StrAppend(&name, " (implementer ", facts["CPU implementer"], ", part ", facts["CPU part"],
                    ")");
  }
  return name;
}

// Appends x -> x^(2^b) x. For odd m that is a permutation, so uniform inputs stay uniform.
void AppendStep(Program& program, int squarings, const void* map) {
  const auto last = static_cast<uint8_t>(program.size);
  program.steps[program.size++] = {
      .map = map, .squarings = static_cast<uint16_t>(squarings), .base = last, .factor = last};
}

// To the picosecond, and above zero as the model requires.
double Tidy(double nanoseconds) { return std::max(1.0, std::round(nanoseconds * 1000)) / 1000; }

// The programs whose times give the costs for one key: the empty one, one for each of kSquarings,
// and then, for each kind of map, one for each number of maps and one whose steps overlap.
class Experiment {
 public:
  explicit Experiment(const PlanKey& key) : group_{.key = key, .programs = {}} {
    const internal::Field field(key.backend, key.m);
    Program empty = {};
    empty.form = MapFormOf(field, 0, key.use);
    group_.programs.push_back(empty);
    for (const double b : kSquarings) {
      Program& program = group_.programs.emplace_back(empty);
      while (program.size < kSteps) AppendStep(program, static_cast<int>(b), nullptr);
    }
    AddKind(field, 0);
    if (key.use != internal::PlanUse::kVariableTime) return;
    for (const MapForm form : internal::kTableForms) AddKind(field, BlockBits(form));
  }

  const ProgramGroup& group() const { return group_; }

  Costs Analyse(std::span<const Timing> timings) const {
    const double overhead = timings[0].nanoseconds.median;
    size_t next = 1;
    const auto next_step_time = [&] {
      const auto steps = static_cast<double>(group_.programs[next].size);
      return (timings[next++].nanoseconds.median - overhead) / steps;
    };

    std::vector<double> step_times(std::size(kSquarings));
    for (double& time : step_times) time = next_step_time();
    const Line line = FitLine(kSquarings, step_times);

    CostModel model = {Tidy(line.intercept), Tidy(line.slope), kinds_};
    for (TableKind& kind : model.tables) {
      // More tables cannot make a look-up faster, but noise can make it seem so.
      std::vector<double> steps;
      double lookup = 0;
      while (steps.size() < kMeasuredMaps) {
        lookup = std::max(lookup, Tidy(steps.emplace_back(next_step_time()) - model.multiply));
        kind.lookup_costs.push_back(lookup);
      }
      // Every other look-up was beside the critical path.
      const double saved = 2 * (steps[kMapsForOverlap - 1] - next_step_time());
      const double share = saved / kind.lookup_costs[kMapsForOverlap - 1];
      kind.overlap = std::round(std::clamp(share, 0.0, 1.0) * 100) / 100;
    }

    std::vector<double> widths;
    for (const Timing& timing : timings) {
      const Estimate& time = timing.nanoseconds;
      widths.push_back((time.high - time.low) / 2 / time.median);
    }
    return {.model = model,
            .overhead = Tidy(overhead),
            .uncertainty = Tidy(EstimateMedian(widths).median)};
  }

 private:
  void AddKind(const internal::Field& field, int block_bits) {
    const MapForm form = MapFormOf(field, block_bits, group_.key.use);
    const size_t bytes = StoredMapBytes(field.m(), form);
    kinds_.push_back({.block_bits = block_bits, .bytes = bytes, .lookup_costs = {}});
    std::byte* maps = memory_.emplace_back(kMeasuredMaps * bytes).data();
    for (size_t n = 1; n <= kMeasuredMaps; ++n) {
      // What a map computes does not affect its time.
      internal::LinearMap::StoreMultiSquare(field, field.m() / 2, form, maps + (n - 1) * bytes);
      Program& program = group_.programs.emplace_back();
      program.form = form;
      while (program.size < kSteps || program.size % n != 0) {
        AppendStep(program, field.m() / 2, maps + program.size % n * bytes);
      }
    }
    // As in x_a, x_2a, x_3a: two steps look up the same value.
    Program tripling =
        group_.programs[group_.programs.size() - kMeasuredMaps + kMapsForOverlap - 1];
    for (size_t i = 1; i < tripling.size; i += 2) --tripling.steps[i].base;
    group_.programs.push_back(tripling);
  }

  ProgramGroup group_;
  std::vector<TableKind> kinds_;
  std::vector<internal::MapMemory> memory_;
};

}  // namespace

CostFile MeasureCosts(std::span<const PlanKey> keys, const TimingOptions& options) {
  std::vector<Experiment> experiments;
  std::vector<ProgramGroup> groups;
  for (const PlanKey& key : keys) groups.push_back(experiments.emplace_back(key).group());
  const std::vector<std::vector<Timing>> timings = TimePrograms(groups, options);
  CostFile file = {.cpu = CpuName(), .costs = {}};
  for (size_t i = 0; i < keys.size(); ++i) file.costs[keys[i]] = experiments[i].Analyse(timings[i]);
  return file;
}

}  // namespace curvesum::optimizer
