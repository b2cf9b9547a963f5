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

absl::StatusOr<CostModel> CostsOf(const SearchRequest& request) {
  if (request.source.path) {
    const absl::StatusOr<CostFile> file = LoadCosts(request.source, {request.m});
    if (!file.ok()) return file.status();
    return file->costs.begin()->second.model;
  }
  if (!request.multiply || !request.square) {
    return absl::InvalidArgumentError("give both --multiply and --square, or else --costs");
  }
  const TableKind kind = {.block_bits = 8,
                          .bytes = request.table_bytes.value_or(PaperTableBytes(request.m)),
                          .lookup_costs = request.table_costs};
  return CostModel{*request.multiply, *request.square, {kind}};
}

// Plain numbers say nothing of the kind of table, so only a cost file's result names it.
std::string Json(const Candidate& best, bool with_kind) {
  std::string json = absl::StrFormat("{\"cost\": %.15g", best.cost);
  if (with_kind) {
    absl::StrAppend(&json, ", \"block_bits\": ", best.plan.block_bits, ", \"bytes\": ", best.bytes);
  }
  return absl::StrCat(json, ", \"steps\": ", StepsJson(best.plan), "}\n");
}

std::string Text(const SearchResult& result, bool with_kind) {
  const Candidate& best = result.best;
  std::string text = absl::StrFormat("cost: %.10g%s, without the final squaring\ntables: %d",
                                     best.cost, with_kind ? " ns" : "", TablesOf(best.plan).size());
  if (best.bytes > 0) {
    if (with_kind) absl::StrAppend(&text, " (", KindLabel(best), ")");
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
  const absl::StatusOr<CostModel> costs = CostsOf(request);
  if (!costs.ok()) return costs.status();
  const absl::StatusOr<SearchResult> result = Search(request.m, *costs, request.options);
  if (absl::IsResourceExhausted(result.status())) {
    return absl::ResourceExhaustedError(
        absl::StrCat(result.status().message(), "; raise --max-states"));
  }
  if (!result.ok()) return result.status();
  const bool with_kind = request.source.path.has_value();
  return PrintResult(request.json ? Json(result->best, with_kind) : Text(*result, with_kind));
}

}  // namespace curvesum::optimizer
