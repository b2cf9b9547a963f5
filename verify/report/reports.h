#ifndef CURVESUM_VERIFY_REPORT_REPORTS_H_
#define CURVESUM_VERIFY_REPORT_REPORTS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/verify/diff/result.h"

namespace curvesum::verify {

// Takes whole lines, each with its line end.
using Printer = std::function<absl::Status(std::string_view lines)>;

// The reports of docs/diff.md. Nothing in either can steer a terminal, but for the colours asked
// for. `quiet` leaves out the tables that are the same, except that JSON keeps its last summary.
std::unique_ptr<DiffListener> NewTextReport(Printer print, bool colour, bool quiet = false);
std::unique_ptr<DiffListener> NewJsonReport(Printer print, bool quiet = false);

// A line that gives the names that differ and were paired, or nothing.
std::string PairedNames(const DiffResult& result);

// A line that names the columns that only this side has, or nothing.
std::string ColumnsOnlyOn(const DiffResult& result, size_t side);

// One sentence on how the rows differ, such as "100 rows left, 99 right: 2 changed, 1 only left".
std::string Overview(const DiffResult& result);
// The sentences on a live table: why rows are undecided, and what stood in for a position.
std::vector<std::string> LiveRemarks(const DiffResult& result);

// Those that end a report: that --live exists, and what the script does.
std::vector<std::string> ClosingRemarks(const DiffResult& last, bool being_written);

// Each column in which changed rows differ, with how many do, and with the most first.
std::vector<std::pair<std::string, uint64_t>> ChangedColumns(const DiffResult& result);
// One sentence on a column that differs in many rows, without its lines for a config file.
std::string Explanation(const Finding& finding, uint64_t pairs_examined);
// What follows it for those lines.
std::string ConfigAdvice(const Finding& finding, std::string_view indent);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPORT_REPORTS_H_
