// The commands of curvesum-optimize that search. Results go to standard output. The messages of
// their errors may hold any bytes.

#ifndef CURVESUM_INVERT_OPTIMIZER_COMMANDS_H_
#define CURVESUM_INVERT_OPTIMIZER_COMMANDS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/invert/optimizer/cost_source.h"
#include "curvesum/invert/optimizer/search.h"

namespace curvesum::optimizer {

struct SearchRequest {
  int m = 0;
  // The costs come from a file, or else from the four members below.
  CostSource source;
  std::optional<double> multiply;
  std::optional<double> square;
  std::vector<double> table_costs;
  std::optional<size_t> table_bytes;  // by default, that of the paper's 8-bit tables
  SearchOptions options;
  bool json = false;
};

absl::Status RunSearch(const SearchRequest& request);

struct FrontierRequest {
  std::vector<int> fields;  // none means all that have costs
  CostSource source;
  bool no_timing = false;
  double seconds = 1;  // for each field
  bool json = false;
  std::optional<std::string> svg_path;
  Model model = Model::kCriticalPath;
  // In place of the frontier: the plan of each Model, as in the paper's table 2.
  bool compare_models = false;
};

absl::Status RunFrontier(const FrontierRequest& request);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_COMMANDS_H_
