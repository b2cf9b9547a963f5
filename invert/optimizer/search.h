// Finds the cheapest Itoh-Tsujii plans for GF(2^m) under a cost model.
//
// Every function here fails on a model that ValidateCostModel refuses, on an m outside
// [kMinDegree, kMaxDegree], and with kResourceExhausted if a search outgrows its limit of states.
// The plans have at most kMaxPlanSteps steps, and a block size of 0 if they have no tables. The
// same input always gives the same plans. Without overlap they are optimal. With it, they are no
// worse than those, nor than the chains that overlap_search.h describes.

#ifndef CURVESUM_INVERT_OPTIMIZER_SEARCH_H_
#define CURVESUM_INVERT_OPTIMIZER_SEARCH_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/invert/optimizer/cost_model.h"

namespace curvesum::optimizer {

inline constexpr int kMinDegree = 3;
inline constexpr int kMaxDegree = 1024;
// The highest limit of states that a caller may set. A state takes 24 bytes.
inline constexpr size_t kMaxStates = 200'000'000;

// What the search knows about tables (section 7 of the paper).
enum class Model : uint8_t {
  kTableFree,          // TF: there are none
  kMinimumLength,      // ML: the TF chain, then a table wherever one look-up alone would pay
  kSingleTableCost,    // ST: a look-up costs what it does with one table
  kVariableTableCost,  // VT: the paper's full model, which adds the costs up
  kCriticalPath,       // CP: VT with overlap, which is the full model here
};
inline constexpr const char* kModelNames[] = {"TF", "ML", "ST", "VT", "CP"};

struct SearchOptions {
  Model model = Model::kCriticalPath;
  // The most memory that the tables may take.
  std::optional<size_t> max_bytes = std::nullopt;
  // The search minimises cost + cost_per_byte * bytes.
  double cost_per_byte = 0;
  // The most partial chains that one search may hold.
  size_t max_states = 16'000'000;
};

struct SearchStatistics {
  size_t searches = 0;
  size_t states_stored = 0;
  size_t states_expanded = 0;
  size_t heuristic_calls = 0;

  SearchStatistics& operator+=(const SearchStatistics& other) {
    searches += other.searches;
    states_stored += other.states_stored;
    states_expanded += other.states_expanded;
    heuristic_calls += other.heuristic_calls;
    return *this;
  }
};

struct SearchResult {
  // Priced by the full model, whichever model chose it.
  Candidate best;
  SearchStatistics statistics;
};

absl::StatusOr<SearchResult> Search(int m, const CostModel& costs,
                                    const SearchOptions& options = {});

// Up to `count` distinct plans that are worth timing, cheapest first. The first is optimal, and the
// others are optimal for another kind or a smaller number of tables, or for slightly other costs.
absl::StatusOr<std::vector<Candidate>> BestCandidates(int m, const CostModel& costs, size_t count);

// The TF chain with each kind of table and each threshold on b, and with none, cheapest first.
absl::StatusOr<std::vector<Candidate>> MinimumLengthCandidates(int m, const CostModel& costs);

struct Frontier {
  // The plans that no other beats in both time and memory, from the table-free one to the fastest.
  std::vector<Candidate> points;
  SearchStatistics statistics;
};

// Of the plans that `model` finds, priced by the full model.
absl::StatusOr<Frontier> ParetoFrontier(int m, const CostModel& costs,
                                        Model model = Model::kCriticalPath);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_SEARCH_H_
