#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "curvesum/invert/optimizer/commands.h"
#include "curvesum/invert/optimizer/measure/scope.h"
#include "curvesum/invert/optimizer/report.h"

namespace curvesum::optimizer {
namespace {

// s(m, 8) of the paper's section 4, with its 128-bit words.
size_t PaperTableBytes(size_t m) { return (m + 7) / 8 * 256 * ((m + 127) / 128) * 16; }

absl::StatusOr<Costs> CostsOf(const SearchRequest& request) {
  if (request.source.path) {
    const absl::StatusOr<CostFile> file = LoadCosts(request.source, {request.m});
    if (!file.ok()) return file.status();
    return file->costs.begin()->second;
  }
  if (!request.multiply || !request.square) {
    return absl::InvalidArgumentError("give both --multiply and --square, or else --costs");
  }
  const TableKind kind = {.block_bits = 8,
                          .bytes = request.table_bytes.value_or(PaperTableBytes(request.m)),
                          .lookup_costs = request.table_costs};
  return Costs{.model = {*request.multiply, *request.square, {kind}}};
}

// Only a cost file knows the kind of table, and the `overhead` of a whole inversion.
std::string Json(const Candidate& best, std::optional<double> overhead) {
  std::string json = absl::StrFormat("{\"cost\": %.15g", best.cost);
  if (overhead) {
    absl::StrAppendFormat(&json, R"(, "predicted_ns": %.10g, "block_bits": %d, "bytes": %d)",
                          best.cost + *overhead, best.plan.block_bits, best.bytes);
  }
  return absl::StrCat(json, ", \"steps\": ", StepsJson(best.plan), "}\n");
}

std::string Text(const SearchResult& result, std::optional<double> overhead) {
  const Candidate& best = result.best;
  std::string text =
      overhead
          ? absl::StrFormat("predicted: %.1f ns for a whole inversion\n", best.cost + *overhead)
          : absl::StrFormat("cost: %.10g, without the final squaring\n", best.cost);
  absl::StrAppend(&text, "tables: ", TablesOf(best.plan).size());
  if (best.bytes > 0) {
    if (overhead) absl::StrAppend(&text, " (", KindLabel(best), ")");
    absl::StrAppend(&text, ", in ", best.bytes, " bytes");
  }
  text += "\n    a     b\n";
  for (const internal::PlanStep& step : best.plan.steps) {
    absl::StrAppendFormat(&text, "%5d %5d%s\n", step.a, step.b, step.table ? "  table" : "");
  }
  return absl::StrCat(text, StatisticsText(result.statistics), "\n");
}

}  // namespace

absl::Status RunSearch(const SearchRequest& request) {
  const absl::StatusOr<Costs> costs = CostsOf(request);
  if (!costs.ok()) return costs.status();
  const absl::StatusOr<SearchResult> result = Search(request.m, costs->model, request.options);
  if (absl::IsResourceExhausted(result.status())) {
    return absl::ResourceExhaustedError(
        absl::StrCat(result.status().message(), "; raise --max-states"));
  }
  if (!result.ok()) return result.status();
  const auto overhead = request.source.path ? std::optional(costs->overhead) : std::nullopt;
  return PrintResult(request.json ? Json(result->best, overhead) : Text(*result, overhead));
}

}  // namespace curvesum::optimizer
