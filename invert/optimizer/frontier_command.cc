#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/invert/optimizer/commands.h"
#include "curvesum/invert/optimizer/measure/scope.h"
#include "curvesum/invert/optimizer/measure/timing.h"
#include "curvesum/invert/optimizer/plot.h"
#include "curvesum/invert/optimizer/report.h"
#include "curvesum/invert/plans/files.h"

namespace curvesum::optimizer {
namespace {

constexpr double kMaxSeconds = 600;

absl::Status CheckRequest(const FrontierRequest& request) {
  if (!(request.seconds > 0 && request.seconds <= kMaxSeconds)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--seconds is ", request.seconds, ", but must be above 0 and at most ", kMaxSeconds));
  }
  return request.svg_path ? internal::CheckReplaceable(*request.svg_path) : absl::OkStatus();
}

ReportRow RowOf(const Candidate& candidate, const Costs& costs) {
  return {.candidate = candidate, .predicted = candidate.cost + costs.overhead};
}

absl::Status AddFrontier(const Costs& costs, Model model, std::vector<ReportRow>& rows, int m,
                         SearchStatistics& statistics) {
  const absl::StatusOr<Frontier> frontier = ParetoFrontier(m, costs.model, model);
  if (!frontier.ok()) return frontier.status();
  for (const Candidate& point : frontier->points) rows.push_back(RowOf(point, costs));
  statistics += frontier->statistics;
  return absl::OkStatus();
}

// A lesser model is shown with the full one, as in the paper's figure 5.
absl::Status AddFrontiers(const Costs& costs, Model model, FieldReport& field,
                          SearchStatistics& statistics) {
  absl::Status status = AddFrontier(costs, model, field.rows, field.key.m, statistics);
  if (!status.ok() || model == Model::kCriticalPath) return status;
  return AddFrontier(costs, Model::kCriticalPath, field.full_model, field.key.m, statistics);
}

// Like the paper's table 2, this keeps to 8-bit tables if there are any.
absl::Status AddModels(Costs costs, FieldReport& field, SearchStatistics& statistics) {
  std::vector<TableKind>& kinds = costs.model.tables;
  if (const auto kind = std::ranges::find(kinds, 8, &TableKind::block_bits); kind != kinds.end()) {
    kinds = {*kind};
  }
  // Without overlap the last model is the one before it.
  const bool overlaps =
      std::ranges::any_of(kinds, [](const TableKind& kind) { return kind.overlap > 0; });
  for (size_t i = 0; i < std::size(kModelNames) - (overlaps ? 0 : 1); ++i) {
    const absl::StatusOr<SearchResult> result =
        Search(field.key.m, costs.model, {.model = static_cast<Model>(i)});
    if (!result.ok()) return result.status();
    statistics += result->statistics;
    auto row = std::ranges::find_if(field.rows, [&](const ReportRow& other) {
      return other.candidate.plan == result->best.plan;
    });
    if (row == field.rows.end()) row = field.rows.insert(row, RowOf(result->best, costs));
    row->models.emplace_back(kModelNames[i]);
  }
  return absl::OkStatus();
}

absl::StatusOr<Report> SearchAll(const CostFile& file, const FrontierRequest& request) {
  const auto start = std::chrono::steady_clock::now();
  Report report = {.cpu = file.cpu, .model = request.model};
  for (const auto& [key, costs] : file.costs) {
    FieldReport& field = report.fields.emplace_back(FieldReport{.key = key});
    const absl::Status status = request.compare_models
                                    ? AddModels(costs, field, report.statistics)
                                    : AddFrontiers(costs, request.model, field, report.statistics);
    if (!status.ok()) return internal::InFile(Describe(key), status);
  }
  report.search_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

absl::Status AddTimings(double seconds, Report& report) {
  std::vector<internal::PlanKey> keys;
  std::vector<PlanGroup> groups;
  for (const FieldReport& field : report.fields) {
    if (const absl::Status status = CheckRunnable(field.key); !status.ok()) {
      return {status.code(), absl::StrCat(status.message(), "; --no-timing searches anyway")};
    }
    keys.push_back(field.key);
    groups.push_back({.key = field.key, .plans = {}});
    for (const ReportRow& row : field.rows) groups.back().plans.push_back(row.candidate.plan);
    for (const ReportRow& row : field.full_model) groups.back().plans.push_back(row.candidate.plan);
  }
  TimingOptions options = WithProgress("timing plans", keys, seconds);
  options.seconds = seconds * static_cast<double>(keys.size());
  const absl::StatusOr<std::vector<std::vector<Timing>>> timings = TimePlans(groups, options);
  if (!timings.ok()) return timings.status();
  for (size_t f = 0; f < groups.size(); ++f) {
    auto timing = (*timings)[f].begin();
    for (ReportRow& row : report.fields[f].rows) row.measured = timing++->nanoseconds;
    for (ReportRow& row : report.fields[f].full_model) row.measured = timing++->nanoseconds;
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RunFrontier(const FrontierRequest& request) {
  if (absl::Status status = CheckRequest(request); !status.ok()) return status;
  const absl::StatusOr<CostFile> file = LoadCosts(request.source, request.fields, request.seconds);
  if (!file.ok()) return file.status();
  absl::StatusOr<Report> report = SearchAll(*file, request);
  if (!report.ok()) return report.status();
  absl::Status status = request.no_timing ? absl::OkStatus() : AddTimings(request.seconds, *report);
  if (status.ok() && request.svg_path) {
    status = internal::ReplaceFile(*request.svg_path, FrontierSvg(*report));
  }
  if (!status.ok()) return status;
  if (request.json) return PrintResult(ReportJson(*report));
  return PrintResult(request.compare_models ? ModelsMarkdown(*report) : FrontierText(*report));
}

}  // namespace curvesum::optimizer
