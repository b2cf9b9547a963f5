#include "curvesum/verify/diff/diff.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/base/usable_cpus.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/diff/table_diff.h"
#include "curvesum/verify/repair/repair.h"
#include "curvesum/verify/sides/side.h"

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

  bool has_begun() const { return begun_; }

 private:
  DiffListener& listener_;
  bool begun_ = false;
  absl::Status status_;
};

// A live diff takes a new snapshot for each table anyway, and so can take another.
absl::Status DiffWithRetries(const Job& job, const TablePair& table, DiffRun& run, Relay& relay,
                             DiffResult& result) {
  const std::optional<DiffResult> at_first =
      job.options().live ? std::optional(result) : std::nullopt;
  for (run.tries = 1;; ++run.tries) {
    const absl::StatusOr<Comparison> both = job.OpenBoth(table);
    absl::Status status = both.ok() ? DiffTable(*both, run, relay, result) : both.status();
    if (!at_first || !IsPassing(status) || relay.has_begun() ||
        absl::StrContains(status.message(), "cannot connect"))
      return status;
    if (run.tries == kMostTries)
      return {status.code(), absl::StrCat(status.message(), " (tried ", run.tries, " times)")};
    CURVESUM_RETURN_IF_ERROR(run.control.Resume());
    run.control.Say(absl::StrCat("trying again: ", status.message()));
    CURVESUM_RETURN_IF_ERROR(run.control.Sleep(std::chrono::milliseconds(10 << run.tries)));
    result = *at_first;
  }
}

// Before any row is read.
absl::StatusOr<std::unique_ptr<Repair>> RepairFor(const Job& job) {
  if (!job.options().sql) return nullptr;
  for (const TablePair& table : job.tables()) {
    if (table.indexes[0] && table.indexes[1]) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("--sql cannot repair table ", Quoted(table.name), ", which is missing on the ",
                     kSideNames[table.indexes[0] ? 1 : 0],
                     "; create it, or leave it out with --exclude-tables"));
  }
  return Repair::Create(*job.options().sql, job.options().memory);
}

}  // namespace

absl::StatusOr<std::vector<DiffResult>> Diff(const Job& job, Control& control,
                                             DiffListener& listener) {
  TableInSet place = {.count = job.tables().size(), .of_folders = job.is_of_folders()};
  for (const TablePair& table : job.tables())
    place.longest_name = std::max(place.longest_name, table.name.size());
  std::vector<input::NotCompared> not_compared = job.not_compared();
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<Repair> repair, RepairFor(job));
  DiffRun run = {job.options().threads ? *job.options().threads : UsableCpus(), control,
                 repair.get()};
  if (job.has_many_tables() || job.options().live) control.ExpectFailures();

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
      const absl::Status status = DiffWithRetries(job, table, run, relay, result);
      if (!status.ok() && !job.has_many_tables()) return status;
      CURVESUM_RETURN_IF_ERROR(control.Resume());
      if (!status.ok()) result.Fail(status);
    } else if (const absl::Status absent = job.RequireAbsent(table); !absent.ok()) {
      result.Fail(absent);
    } else {
      result.table->only_side = table.indexes[0] ? 0 : 1;
      result.rows = DiffResult::Rows::kNotCompared;
    }
    absl::Status of_script;
    if (repair != nullptr && !result.error.empty())
      repair->Refuse(NameOfTable(result),
                     absl::FailedPreconditionError("it could not be compared"));
    if (repair != nullptr && place.is_last()) {
      const absl::StatusOr<ScriptTotals> script = repair->Finish(
          {input::InputName(job.operands()[0].name), input::InputName(job.operands()[1].name)});
      if (script.ok()) result.script = *script;
      of_script = script.status();
    }
    CURVESUM_RETURN_IF_ERROR(relay.Begin(result));
    CURVESUM_RETURN_IF_ERROR(relay.End());
    CURVESUM_RETURN_IF_ERROR(of_script);
    std::ranges::copy(result.not_compared, std::back_inserter(not_compared));
  }
  return results;
}

}  // namespace curvesum::verify
