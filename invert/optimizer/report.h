// What `frontier` finds, and its forms as text.

#ifndef CURVESUM_INVERT_OPTIMIZER_REPORT_H_
#define CURVESUM_INVERT_OPTIMIZER_REPORT_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/invert/optimizer/measure/statistics.h"
#include "curvesum/invert/optimizer/search.h"
#include "curvesum/invert/plans/plan_key.h"

namespace curvesum::optimizer {

// Times are nanoseconds for a whole inversion.
struct ReportRow {
  Candidate candidate;
  double predicted = 0;
  std::optional<Estimate> measured = std::nullopt;
  std::vector<std::string_view> models = {};  // that chose it, if models are compared
};

struct FieldReport {
  internal::PlanKey key;
  std::vector<ReportRow> rows = {};  // the first has no tables
  // The frontier of the full model, if `rows` are that of another.
  std::vector<ReportRow> full_model = {};
};

// Of at least one field, all with the same back end and use.
struct Report {
  std::string cpu;  // where the costs are from: any text
  Model model = Model::kCriticalPath;
  std::vector<FieldReport> fields = {};
  SearchStatistics statistics = {};
  double search_seconds = 0;
};

// The median of |predicted - measured| / measured, if anything was measured.
std::optional<double> MedianError(const Report& report);

std::string FrontierText(const Report& report);
std::string ModelsMarkdown(const Report& report);
std::string ReportJson(const Report& report);

// Pieces of those, with no line end.
std::string Heading(const Report& report);
std::string KindLabel(const Candidate& candidate);
std::string StatisticsText(const SearchStatistics& statistics);
std::string StepsJson(const internal::Plan& plan);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_REPORT_H_
