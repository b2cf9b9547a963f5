#include "curvesum/verify/diff/diff.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "curvesum/base/status.h"
#include "curvesum/base/usable_cpus.h"
#include "curvesum/verify/diff/table_diff.h"

namespace curvesum::verify {
namespace {

// Passes a table's result on, and tells the listener's own failure from the table's.
class Relay final : public DiffListener {
 public:
  explicit Relay(DiffListener& listener) : listener_(listener) {}

  absl::Status Begin(const DiffResult& result) override {
    return std::exchange(begun_, true) ? status_ : status_ = listener_.Begin(result);
  }
  absl::Status Show(const Change& change) override { return status_ = listener_.Show(change); }
  absl::Status End() override { return listener_.End(); }

 private:
  DiffListener& listener_;
  bool begun_ = false;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<std::vector<DiffResult>> Diff(const Job& job, Control& control,
                                             DiffListener& listener) {
  TableInSet place = {.count = job.tables().size(), .of_folders = job.is_of_folders()};
  for (const TablePair& table : job.tables())
    place.longest_name = std::max(place.longest_name, table.name.size());
  std::vector<input::NotCompared> not_compared = job.not_compared();
  const int threads = job.options().threads ? *job.options().threads : UsableCpus();
  if (job.has_many_tables()) control.ExpectFailures();

  std::vector<DiffResult> results;
  results.reserve(job.tables().size());
  for (const TablePair& table : job.tables()) {
    place.name = table.name;
    place.right_name = job.OtherNameOf(table);
    place.index = results.size();
    DiffResult& result = results.emplace_back();
    if (job.has_many_tables()) result.table = place;
    if (place.index == 0) result.warnings = job.warnings();
    if (place.is_last()) result.not_compared = not_compared;
    for (const size_t side : {0, 1}) result.sides[side].name = job.operands()[side].name;

    Relay relay(listener);
    if (table.indexes[0] && table.indexes[1]) {
      const absl::StatusOr<Comparison> both = job.OpenBoth(table);
      const absl::Status status =
          both.ok() ? DiffTable(*both, threads, control, relay, result) : both.status();
      if (!status.ok() && !job.has_many_tables()) return status;
      CURVESUM_RETURN_IF_ERROR(control.Resume());
      if (!status.ok()) result.Fail(status);
    } else if (const absl::Status absent = job.RequireAbsent(table); !absent.ok()) {
      result.Fail(absent);
    } else {
      result.table->only_side = table.indexes[0] ? 0 : 1;
      result.rows = DiffResult::Rows::kNotCompared;
    }
    CURVESUM_RETURN_IF_ERROR(relay.Begin(result));
    CURVESUM_RETURN_IF_ERROR(relay.End());
    std::ranges::copy(result.not_compared, std::back_inserter(not_compared));
  }
  return results;
}

}  // namespace curvesum::verify
