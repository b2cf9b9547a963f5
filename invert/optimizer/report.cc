#include "curvesum/invert/optimizer/report.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/text.h"
#include "curvesum/invert/plans/json.h"

namespace curvesum::optimizer {
namespace {

using internal::JsonString;
using internal::PlanStep;

constexpr internal::JsonFormat kFormat = {"curvesum-frontier", 1};

double Error(const ReportRow& row) { return row.predicted / row.measured->median - 1; }

// Each b, with marks around those that use a table.
std::string ChainText(const internal::Plan& plan, std::string_view before, std::string_view after) {
  return absl::StrJoin(plan.steps, " ", [&](std::string* out, const PlanStep& step) {
    absl::StrAppend(out, step.table ? before : "", step.b, step.table ? after : "");
  });
}

template <class Item>
std::string JsonList(const std::vector<Item>& items, std::string (*format)(const Item&)) {
  const auto append = [&](std::string* out, const Item& item) { *out += format(item); };
  return absl::StrCat("[", absl::StrJoin(items, ", ", append), "]");
}

std::string StepJson(const PlanStep& step) {
  return absl::StrFormat(R"({"a": %d, "b": %d, "table": %v})", step.a, step.b, step.table);
}

std::string RowJson(const ReportRow& row) {
  std::string json = "{";
  if (!row.models.empty()) {
    absl::StrAppend(&json, R"("models": [")", absl::StrJoin(row.models, R"(", ")"), R"("], )");
  }
  absl::StrAppendFormat(&json, R"("bytes": %d, "block_bits": %d, "predicted_ns": %.10g, )",
                        row.candidate.bytes, row.candidate.plan.block_bits, row.predicted);
  if (row.measured) {
    absl::StrAppendFormat(&json, R"("measured_ns": %.2f, "interval_ns": [%.2f, %.2f], )",
                          row.measured->median, row.measured->low, row.measured->high);
  }
  return absl::StrCat(json, R"("steps": )", StepsJson(row.candidate.plan), "}");
}

std::string FieldJson(const FieldReport& field) {
  return absl::StrCat("{", JsonMembers(field.key), R"(, "plans": )", JsonList(field.rows, RowJson),
                      "}");
}

}  // namespace

std::optional<double> MedianError(const Report& report) {
  std::vector<double> errors;
  for (const FieldReport& field : report.fields) {
    for (const ReportRow& row : field.rows) {
      if (row.measured) errors.push_back(std::abs(Error(row)));
    }
  }
  if (errors.empty()) return std::nullopt;
  return EstimateMedian(std::move(errors)).median;
}

std::string FrontierText(const Report& report) {
  const std::optional<double> error = MedianError(report);
  std::string text =
      Heading(report) + "\nTimes are in ns. A chain lists each b, in brackets if it is a table.\n";
  for (const FieldReport& field : report.fields) {
    absl::StrAppend(&text, "\nGF(2^", field.key.m, ")\n     bytes  tables    predicted",
                    error ? "  measured   error" : "", "  chain\n");
    for (const ReportRow& row : field.rows) {
      absl::StrAppendFormat(&text, "%10d  %-9s %9.1f", row.candidate.bytes,
                            KindLabel(row.candidate), row.predicted);
      if (row.measured) {
        absl::StrAppendFormat(&text, " %9.1f %+6.1f%%", row.measured->median, 100 * Error(row));
      }
      absl::StrAppend(&text, "  ", ChainText(row.candidate.plan, "[", "]"), "\n");
    }
  }
  absl::StrAppendFormat(&text, "\nsearch time: %.3f s\n%s\n", report.search_seconds,
                        StatisticsText(report.statistics));
  if (error) absl::StrAppendFormat(&text, "median error: %.1f%%\n", 100 * *error);
  return text;
}

std::string ModelsMarkdown(const Report& report) {
  std::string text =
      "| m | model | chain (each b; tables in bold) | measured, ns | predicted, ns |\n"
      "| --- | --- | --- | ---: | ---: |\n";
  for (const FieldReport& field : report.fields) {
    std::string m = absl::StrCat(field.key.m);
    for (const ReportRow& row : field.rows) {
      absl::StrAppendFormat(
          &text, "| %s | %s | %s | %s | %.0f |\n", std::exchange(m, ""),
          absl::StrJoin(row.models, "/"), ChainText(row.candidate.plan, "**", "**"),
          row.measured ? absl::StrFormat("%.0f", row.measured->median) : "", row.predicted);
    }
  }
  return text;
}

std::string ReportJson(const Report& report) {
  const SearchStatistics& work = report.statistics;
  std::string json = absl::StrFormat(
      R"({%s, "cpu": %s, "search_seconds": %.6f, "searches": %d, "states_expanded": %d, )",
      JsonMembers(kFormat), JsonString(report.cpu), report.search_seconds, work.searches,
      work.states_expanded);
  if (const std::optional<double> error = MedianError(report)) {
    absl::StrAppendFormat(&json, R"("median_error": %.5f, )", *error);
  }
  return absl::StrCat(json, R"("fields": )", JsonList(report.fields, FieldJson), "}\n");
}

std::string Heading(const Report& report) {
  const internal::PlanKey& key = report.fields.front().key;
  const std::string model =
      report.model == Model::kCriticalPath
          ? ""
          : absl::StrCat(", model ", kModelNames[static_cast<int>(report.model)]);
  return absl::StrCat("Inversion on ", NameOf(key.backend), ", ", NameOf(key.use), model,
                      ", with costs from ", Printable(report.cpu));
}

std::string KindLabel(const Candidate& candidate) {
  if (candidate.bytes == 0) return "none";
  const int bits = candidate.plan.block_bits;
  return bits == 0 ? "matrices" : absl::StrCat("B = ", bits);
}

std::string StatisticsText(const SearchStatistics& statistics) {
  return absl::StrFormat("searches: %d; states stored: %d, expanded: %d; heuristic calls: %d",
                         statistics.searches, statistics.states_stored, statistics.states_expanded,
                         statistics.heuristic_calls);
}

std::string StepsJson(const internal::Plan& plan) { return JsonList(plan.steps, StepJson); }

}  // namespace curvesum::optimizer
