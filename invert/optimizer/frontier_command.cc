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

absl::Status AddFrontier(const Costs& costs, FieldReport& field, SearchStatistics& statistics) {
  const absl::StatusOr<Frontier> frontier = ParetoFrontier(field.key.m, costs.model);
  if (!frontier.ok()) return frontier.status();
  for (const Candidate& point : frontier->points) field.rows.push_back(RowOf(point, costs));
  statistics += frontier->statistics;
  return absl::OkStatus();
}

// Like the paper's table 2, this keeps to 8-bit tables if there are any.
absl::Status AddModels(Costs costs, FieldReport& field, SearchStatistics& statistics) {
  std::vector<TableKind>& kinds = costs.model.tables;
  if (const auto kind = std::ranges::find(kinds, 8, &TableKind::block_bits); kind != kinds.end()) {
    kinds = {*kind};
  }
  for (size_t i = 0; i < std::size(kModelNames); ++i) {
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

absl::StatusOr<Report> SearchAll(const CostFile& file, bool compare_models) {
  const auto start = std::chrono::steady_clock::now();
  Report report = {.cpu = file.cpu};
  for (const auto& [key, costs] : file.costs) {
    FieldReport& field = report.fields.emplace_back(FieldReport{.key = key});
    const absl::Status status = compare_models ? AddModels(costs, field, report.statistics)
                                               : AddFrontier(costs, field, report.statistics);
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
  }
  TimingOptions options = WithProgress("timing plans", keys, seconds);
  options.seconds = seconds * static_cast<double>(keys.size());
  const absl::StatusOr<std::vector<std::vector<Timing>>> timings = TimePlans(groups, options);
  if (!timings.ok()) return timings.status();
  for (size_t f = 0; f < groups.size(); ++f) {
    std::vector<ReportRow>& rows = report.fields[f].rows;
    for (size_t i = 0; i < rows.size(); ++i) rows[i].measured = (*timings)[f][i].nanoseconds;
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RunFrontier(const FrontierRequest& request) {
  if (absl::Status status = CheckRequest(request); !status.ok()) return status;
  const absl::StatusOr<CostFile> file = LoadCosts(request.source, request.fields, request.seconds);
  if (!file.ok()) return file.status();
  absl::StatusOr<Report> report = SearchAll(*file, request.compare_models);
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
