#include "curvesum/verify/diff/table_diff.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/hash/digest.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/diff/causes.h"
#include "curvesum/verify/diff/collect.h"
#include "curvesum/verify/diff/column_names.h"
#include "curvesum/verify/diff/column_tolerance.h"
#include "curvesum/verify/diff/listing.h"
#include "curvesum/verify/diff/notes.h"
#include "curvesum/verify/diff/reconcile.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/diff/side_reading.h"
#include "curvesum/verify/diff/within_tolerance.h"
#include "curvesum/verify/job/formats.h"
#include "curvesum/verify/sides/columns.h"

namespace curvesum::verify {
namespace {

// With a limit, no more rows than this are fetched only to be paired and counted.
constexpr uint64_t kMostRowsPaired = 100'000;
constexpr uint64_t kLeastSample = 200;

class Differ {
 public:
  Differ(const Comparison& table, int threads, Control& control, DiffListener& listener,
         DiffResult& result)
      : given_(table.operands),
        key_(table.options.key),
        options_(table.options),
        listener_(listener),
        sides_{{given_[0].side, given_[1].side},
               {input::InputName(given_[0].name), input::InputName(given_[1].name)},
               threads,
               control},
        result_(result) {
    for (const size_t side : {0, 1})
      result_.sides[side] = {input::WithoutSecrets(given_[side].name), !sides_.has_rows(side)};
  }

  absl::Status Run() && {
    CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty, ChooseSuiteAndDomain());
    CURVESUM_ASSIGN_OR_RETURN(const ColumnComparison columns, Open());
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
    std::array<input::Schema, 2>& schemas = schemas_;
    // The second follows the names of the first, and a sketch can follow nothing.
    const size_t first = sides_[1].sketch ? 1 : 0;
    for (const size_t side : {first, 1 - first}) {
      const input::Flags flags = side == first
                                     ? given_[side].flags
                                     : FlagsOpposite(given_[side], given_[first], schemas[first]);
      absl::StatusOr<input::Schema> schema = sides_[side].summariser->Open(
          flags, sides_.is_local(side) ? sides_.threads : ThreadsFor(side));
      if (absl::IsOutOfRange(schema.status()) && flags.has_shared()) {
        schema = absl::InvalidArgumentError(absl::StrCat(
            schema.status().message(), "; if the flag is meant for the other side, write --",
            kSideNames[1 - side], "- before its name"));
      }
      CURVESUM_RETURN_IF_ERROR(At(sides_.names[side], schema.status()));
      schemas[side] = *std::move(schema);
      result_.of_lines |= sides_.has_rows(side) && flags.format() == input::Format::kLines;
      // Release 0.2 sketched any folder as one table.
      if (sides_[1 - side].sketch && !flags.is_on("one_table") &&
          flags.format() != input::Format::kTree && sides_[side].info.separate_files &&
          schemas[side].origins.files.size() > 1)
        result_.not_compared.push_back({"the", "file that each row is in", true});
      for (input::NotCompared part : schemas[side].not_compared) {
        if (result_.table && part.kind == "file") part.name.insert(0, result_.table->name + "/");
        result_.not_compared.push_back(std::move(part));
      }
    }
    for (const size_t side : {0, 1}) {
      const std::optional<StoredSketch>& stored = sides_[side].sketch;
      if (stored && stored->flags &&
          ChangesTheValues(*stored->flags, given_[side].flags, sides_.has_rows(1 - side))) {
        result_.warnings.push_back(sides_.names[side] +
                                   ": a sketch keeps the flags that it was made with, so those "
                                   "given here do not apply to it");
      }
      if (stored && stored->flags) {
        std::ranges::copy(HiddenBySql(*stored->flags, given_[1 - side].flags),
                          std::back_inserter(result_.not_compared));
      }
      for (const std::string& name : SqlFlagsOf(given_[1 - side].flags)) {
        const input::Flag& flag = *input::FlagNamed(name);
        if (stored || !given_[1 - side].flags.is_shared(flag) ||
            given_[side].flags.format() == input::Format::kDatabase)
          continue;
        result_.warnings.push_back(
            absl::StrCat(sides_.names[side], ": it is no database, so it was read without ",
                         CommandName(flag), "; if that is meant, write ",
                         CommandName(flag, absl::StrCat(kSideNames[1 - side], "-"))));
      }
      if (stored && !stored->has_schema) schemas[side] = {schemas[1 - side].is_table};
    }
    CURVESUM_ASSIGN_OR_RETURN(
        ColumnComparison columns,
        CompareColumns(schemas, {sides_.has_rows(0), sides_.has_rows(1)}, !options_.as_is));
    CURVESUM_RETURN_IF_ERROR(RequireSoundComparison(schemas, columns));
    result_.schema = columns.common;
    ReportPairedColumns(schemas, result_);
    CURVESUM_RETURN_IF_ERROR(AddNotes(schemas, options_.schema, result_));
    for (const size_t side : {0, 1}) {
      result_.sides[side].only_columns = columns.only[side];
      result_.sides[side].origins = schemas[side].origins;
      for (size_t i = 0; i < columns.adjustments[side].columns.size(); ++i) {
        const input::SourceColumn& column = schemas[side].columns[i];
        if (const auto type = columns.adjustments[side].columns[i].carried_type;
            type && type->type != column.type())
          result_.sides[side].carried_types.emplace_back(column.name, type->type);
      }
      if (schemas[side].columns.empty() && !schemas[1 - side].columns.empty() &&
          sides_.has_rows(side))
        result_.not_compared.push_back({"columns of", result_.sides[side].name});
    }
    return columns;
  }

  absl::Status RequireSoundComparison(const std::array<input::Schema, 2>& schemas,
                                      const ColumnComparison& columns) const {
    if (columns.inexact) {
      return absl::InvalidArgumentError(
          absl::StrCat("column ", Quoted(*columns.inexact),
                       " has types in the two sketches, such as integers and floats, "
                       "which only the data can compare exactly; give one side's data"));
    }
    const auto& [left, right] = schemas;
    if (left.doubtful_header.empty() || right.doubtful_header.empty() ||
        left.doubtful_header == right.doubtful_header || columns.differ() || !key_.empty())
      return absl::OkStatus();
    return absl::InvalidArgumentError(
        "the first rows hold a number, and differ in order or letter case, which counts only if "
        "they are data; pass --no-header if they are, and if they are headers, name a column with "
        "--key or --columns");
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
      result_.changed = 0;
      return listener_.Begin(result_);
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
    if (!result_.rows_differ()) {
      result_.changed = 0;
    } else if (options_.limit == 0U) {
      result_.all_shown = false;
    } else {
      ChangedRows changed(result_.schema.columns.size(), tolerances_, options_.memory.list_bytes());
      CURVESUM_RETURN_IF_ERROR(List(differences, changed));
      if (changed.count() == 0) return absl::OkStatus();
      return FindCauses(changed,
                        {sides_, Readings(columns), result_, differences, empty, options_.memory},
                        result_);
    }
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

  absl::Status List(const DifferingFingerprints& differences, ChangedRows& changed) {
    const MemoryLimits memory = options_.memory;
    const uint64_t rows = differences.distinct[0] + differences.distinct[1];
    const uint64_t sample = std::max(options_.limit.value_or(UINT64_MAX), kLeastSample);
    const ListingOptions listing = {
        .shape = {result_.schema.columns.size(), result_.key},
        .is_sample =
            sample <= memory.wanted_rows() / 2 &&
            rows > std::max(4 * sample, std::min<uint64_t>(kMostRowsPaired, memory.wanted_rows())),
        .limit = options_.limit,
        .memory = memory};
    CURVESUM_ASSIGN_OR_RETURN(
        CollectedRows collected,
        listing.is_sample ? CollectSample(sides_, differences, sample, listing.shape, memory)
                          : CollectAll(sides_, differences, memory));
    return ListRows(std::move(collected), listing, sides_.control, changed, result_, listener_);
  }

  const std::array<Operand, 2>& given_;
  const std::vector<std::string>& key_;

  const DiffOptions& options_;
  DiffListener& listener_;
  SidePair sides_;
  DiffResult& result_;
  std::array<input::Schema, 2> schemas_;
  std::vector<ColumnTolerance> tolerances_;
};

}  // namespace

absl::Status DiffTable(const Comparison& table, int threads, Control& control,
                       DiffListener& listener, DiffResult& result) {
  return Differ(table, threads, control, listener, result).Run();
}

}  // namespace curvesum::verify
