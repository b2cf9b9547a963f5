#include "curvesum/verify/diff/table_diff.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/hash/digest.h"
#include "curvesum/input/dataset.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/diff/causes.h"
#include "curvesum/verify/diff/collect.h"
#include "curvesum/verify/diff/column_tolerance.h"
#include "curvesum/verify/diff/listing.h"
#include "curvesum/verify/diff/opening.h"
#include "curvesum/verify/diff/reconcile.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/diff/side_reading.h"
#include "curvesum/verify/diff/within_tolerance.h"
#include "curvesum/verify/live/recheck.h"
#include "curvesum/verify/repair/repair.h"
#include "curvesum/verify/sides/columns.h"

namespace curvesum::verify {
namespace {

// With a limit, no more rows than this are fetched only to be paired and counted.
constexpr uint64_t kMostRowsPaired = 100'000;
constexpr uint64_t kLeastSample = 200;
constexpr uint64_t kDefaultSettleSeconds = 60;

class Differ {
 public:
  Differ(const Comparison& table, DiffRun& run, DiffListener& listener, DiffResult& result)
      : given_(table.operands),
        key_(table.options.key),
        options_(table.options),
        listener_(listener),
        sides_{{given_[0].side, given_[1].side},
               {input::InputName(given_[0].name), input::InputName(given_[1].name)},
               run.threads,
               run.control},
        run_(run),
        result_(result) {
    for (const size_t side : {0, 1})
      result_.sides[side] = {input::WithoutSecrets(given_[side].name), !sides_.has_rows(side)};
  }

  absl::Status Run() && {
    CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty, ChooseSuiteAndDomain());
    if (options_.live) {
      result_.live.emplace();
      CURVESUM_RETURN_IF_ERROR(snapshots_.Begin());
    }
    CURVESUM_ASSIGN_OR_RETURN(const ColumnComparison columns, Open());
    if (run_.repair != nullptr) BeginRepair(columns);
    if (!columns.rows_comparable) {
      result_.rows = DiffResult::Rows::kNotCompared;
      return listener_.Begin(result_);
    }
    CURVESUM_ASSIGN_OR_RETURN(result_.key,
                              FindKey(result_.schema, key_.empty() ? result_.schema.key : key_));
    if (!options_.tolerances.empty()) {
      CURVESUM_ASSIGN_OR_RETURN(tolerances_,
                                FindTolerances(options_.tolerances, result_, Readings(columns)));
    }
    return CompareRows(empty, columns);
  }

 private:
  void BeginRepair(const ColumnComparison& columns) {
    const auto of = [&](size_t side) {
      return Repair::Side{schemas_[side], columns.adjustments[side], given_[side].flags.options(),
                          sides_[side].live.get(), options_.live};
    };
    run_.repair->BeginTable(NameOfTable(result_), of(0), of(1));
    // Rows that the copy takes for one are updated, and not deleted and inserted.
    std::vector<std::string> key = Repair::KeyOf(of(1));
    if (!key.empty() && (result_.schema.key.empty() || !schemas_[1].key.empty()))
      result_.schema.key = std::move(key);
  }

  std::array<SideReading, 2> Readings(const ColumnComparison& columns) const {
    const auto of = [&](size_t side) {
      return SideReading::Of(given_[side].flags, schemas_[side], columns.adjustments[side],
                             columns.common);
    };
    return {of(0), of(1)};
  }

  absl::StatusOr<MultisetSum> ChooseSuiteAndDomain() const {
    std::optional<MultisetSum> chosen;
    for (const size_t side : {0, 1}) {
      const std::optional<StoredSketch>& stored = sides_[side].sketch;
      if (!stored) continue;
      CURVESUM_ASSIGN_OR_RETURN(const MultisetSum own,
                                sketch::EmptySum(stored->suite, stored->domain));
      if (!chosen) {
        CURVESUM_ASSIGN_OR_RETURN(chosen,
                                  sketch::EmptySum(options_.suite.value_or(stored->suite),
                                                   options_.domain.value_or(stored->domain)));
      }
      CURVESUM_RETURN_IF_ERROR(At(sides_.names[side], sketch::RequireComparable(own, *chosen)));
    }
    if (chosen) return *chosen;
    return sketch::EmptySum(options_.suite.value_or(Suite()), options_.domain.value_or(""));
  }

  absl::StatusOr<ColumnComparison> Open() {
    const auto threads = [&](size_t side) {
      return sides_.is_local(side) ? sides_.threads : ThreadsFor(side);
    };
    CURVESUM_ASSIGN_OR_RETURN(schemas_, OpenSides(given_, {threads(0), threads(1)}, result_));
    return CompareSchemas(schemas_, options_, result_);
  }

  int ThreadsFor(size_t side) const {
    if (!sides_.is_local(side)) return options_.threads.value_or(0);
    if (!sides_.both_local() || !sides_.overlap()) return sides_.threads;
    return sides_.threads / 2 + (side == 0 ? sides_.threads % 2 : 0);
  }

  // Returns the left sum less the right.
  absl::StatusOr<MultisetSum> Scan(const MultisetSum& empty, const ColumnComparison& columns) {
    std::array<ScanResult, 2> scans;
    CURVESUM_RETURN_IF_ERROR(sides_.ForBoth([&](size_t side) {
      CURVESUM_ASSIGN_OR_RETURN(
          scans[side],
          sides_[side].summariser->Scan({empty.suite(), empty.domain(), columns.adjustments[side],
                                         options_.memory, ThreadsFor(side), sides_.threads},
                                        sides_.control));
      return absl::OkStatus();
    }));
    for (const std::string& name : scans[0].unseen_columns) {
      if (std::ranges::count(scans[1].unseen_columns, name) == 0) continue;
      return absl::InvalidArgumentError(
          absl::StrCat("--columns names ", Quoted(name), ", which neither side has"));
    }
    MultisetSum gap = empty;
    for (const size_t side : {0, 1}) {
      const absl::StatusOr<Digest> digest = Digest::Parse(scans[side].digest);
      CURVESUM_RETURN_IF_ERROR(At(sides_.names[side], digest.status()));
      CURVESUM_RETURN_IF_ERROR(
          At(sides_.names[side], side == 0 ? gap.Merge(*digest) : gap.Subtract(*digest)));
      result_.sides[side].digest = digest->ToString();
      result_.sides[side].elements = scans[side].elements;
      for (const std::string& warning : scans[side].warnings)
        result_.warnings.push_back(absl::StrCat(sides_.names[side], ": ", warning));
    }
    return gap;
  }

  void WarnOfVagueColumns(const ColumnComparison& columns) {
    for (const size_t side : {0, 1}) {
      const std::optional<StoredSketch>& stored = sides_[side].sketch;
      if (!stored || !stored->flags || stored->flags->format() != input::Format::kDatabase)
        continue;
      for (const std::string& name : columns.vague[side]) {
        result_.warnings.push_back(
            absl::StrCat(sides_.names[side], ": the sketch is too old to tell the exact type of ",
                         Quoted(name), ", so equal values may differ; make it again"));
      }
    }
  }

  absl::Status CompareRows(const MultisetSum& empty, const ColumnComparison& columns) {
    CURVESUM_ASSIGN_OR_RETURN(const MultisetSum gap, Scan(empty, columns));
    const std::array<int64_t, 2> elements = {result_.sides[0].elements, result_.sides[1].elements};
    if (gap.digest() == empty.digest()) {
      if (elements[0] != elements[1]) return sketch::FailedProof();
      return ListNothing();
    }
    WarnOfVagueColumns(columns);
    CURVESUM_ASSIGN_OR_RETURN(const DifferingFingerprints differences,
                              FindDifferences(gap, elements));
    if (differences.estimate) {
      result_.rows = DiffResult::Rows::kEstimated;
      result_.estimate = *differences.estimate;
      result_.capacity = sketch::CapacityOf(*sides_.stored_cells());
      return listener_.Begin(result_);
    }
    for (const size_t side : {0, 1}) result_.sides[side].only = differences.copies[side];
    ChangedRows changed(result_.schema.columns.size(), tolerances_, options_.memory.list_bytes());
    if (result_.rows_differ() && options_.live) return RecheckAndList(differences, empty, changed);
    result_.being_written = result_.rows_differ() && IsBeingWritten();
    if (!result_.rows_differ() || !wants_rows()) return ListNothing();
    const ListingOptions listing = ListingOf(differences.distinct[0] + differences.distinct[1]);
    CURVESUM_ASSIGN_OR_RETURN(CollectedRows collected,
                              listing.is_sample ? CollectSample(sides_, differences, sample_size(),
                                                                listing.shape, options_.memory)
                                                : CollectAll(sides_, differences, options_.memory));
    if (run_.repair != nullptr)
      CURVESUM_RETURN_IF_ERROR(AddTwins(sides_, options_.memory, collected[0]));
    CURVESUM_RETURN_IF_ERROR(List(std::move(collected), listing, changed));
    if (changed.count() == 0) return absl::OkStatus();
    return FindCauses(changed,
                      {sides_, Readings(columns), result_, differences, empty, options_.memory},
                      result_);
  }

  bool IsBeingWritten() const {
    const auto was_written = [](const Side& side) {
      return side.live->Take(LiveTable::Step::kAskIfWritten).value_or(Look()).written;
    };
    return std::ranges::all_of(sides_.sides, &input::DatasetInfo::is_database, &Side::info) &&
           std::ranges::any_of(sides_.sides, was_written);
  }

  absl::Status RecheckAndList(const DifferingFingerprints& differences, const MultisetSum& empty,
                              ChangedRows& changed) {
    const auto are_close = [&](std::string_view left, std::string_view right) {
      const CellPairs cells = {record::CellsOf(left), record::CellsOf(right)};
      for (size_t i = 0; i < cells[0].size(); ++i) {
        if (changed.Differ(i, cells[0][i], cells[1][i])) return false;
      }
      return true;
    };
    RecheckOptions options = {result_.table ? " of " + NameOfTable(result_) : "",
                              result_.schema.columns.size(),
                              result_.key,
                              {},
                              std::chrono::seconds(options_.settle.value_or(kDefaultSettleSeconds)),
                              run_.tries,
                              options_.memory,
                              run_.stalled_at};
    if (!tolerances_.empty()) options.are_close = are_close;
    CURVESUM_ASSIGN_OR_RETURN(CollectedRows collected,
                              CollectAll(sides_, differences, options_.memory));
    CURVESUM_ASSIGN_OR_RETURN(Rechecked rechecked,
                              Recheck(sides_, snapshots_, std::move(collected), empty, options));
    result_.live = rechecked.outcome;
    for (const size_t side : {0, 1}) result_.sides[side].only = rechecked.copies[side];
    if (!result_.rows_differ() || !wants_rows()) return ListNothing();
    return List(std::move(rechecked.rows), ListingOf(0), changed);
  }

  bool wants_rows() const { return options_.limit != 0U || run_.repair != nullptr; }

  absl::Status ListNothing() {
    result_.all_shown = !result_.rows_differ();
    if (result_.all_shown) result_.changed = 0;
    return listener_.Begin(result_);
  }

  absl::StatusOr<DifferingFingerprints> FindDifferences(const MultisetSum& gap,
                                                        std::array<int64_t, 2> elements) {
    if (tolerances_.empty()) return Reconcile(sides_, gap, elements, options_.memory);
    CURVESUM_ASSIGN_OR_RETURN(BeyondTolerance beyond,
                              ReconcileWithin(tolerances_, sides_, gap, elements, options_.memory));
    result_.within_tolerance = beyond.pairs_within;
    return std::move(beyond.differences);
  }

  uint64_t sample_size() const {
    return std::max(options_.limit.value_or(UINT64_MAX), kLeastSample);
  }

  // For that many rows that are yet to be fetched.
  ListingOptions ListingOf(uint64_t rows) const {
    const MemoryLimits memory = options_.memory;
    ListingOptions listing = {.shape = {result_.schema.columns.size(), result_.key},
                              .limit = options_.limit,
                              .memory = memory};
    if (run_.repair != nullptr) {
      listing.take_all = [this](std::span<const Change> changes) {
        run_.repair->Add(changes, result_.key);
      };
    } else {
      listing.is_sample =
          sample_size() <= memory.wanted_rows() / 2 &&
          rows > std::max(4 * sample_size(),
                          std::min<uint64_t>(kMostRowsPaired, memory.wanted_rows()));
    }
    return listing;
  }

  absl::Status List(CollectedRows rows, const ListingOptions& listing, ChangedRows& changed) {
    CURVESUM_RETURN_IF_ERROR(
        ListRows(std::move(rows), listing, sides_.control, changed, result_, listener_));
    if (run_.repair != nullptr && !result_.changed && !result_.key.empty())
      run_.repair->Refuse(NameOfTable(result_),
                          absl::ResourceExhaustedError(
                              "too many rows differ to pair them all; raise --max-memory"));
    return absl::OkStatus();
  }

  const std::array<Operand, 2>& given_;
  const std::vector<std::string>& key_;

  const DiffOptions& options_;
  DiffListener& listener_;
  SidePair sides_;
  LiveSnapshots snapshots_{sides_};
  DiffRun& run_;
  DiffResult& result_;
  std::array<input::Schema, 2> schemas_;
  std::vector<ColumnTolerance> tolerances_;
};

}  // namespace

absl::Status DiffTable(const Comparison& table, DiffRun& run, DiffListener& listener,
                       DiffResult& result) {
  return Differ(table, run, listener, result).Run();
}

std::string NameOfTable(const DiffResult& result) {
  return result.table ? "table " + Quoted(result.table->name)
                      : input::InputName(result.sides[1].name);
}

}  // namespace curvesum::verify
