#include "curvesum/verify/sides/source_side.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/base/status.h"
#include "curvesum/base/usable_cpus.h"
#include "curvesum/input/adjusted_source.h"
#include "curvesum/input/engines/user_sql.h"
#include "curvesum/input/options/options.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/sides/lookup.h"
#include "curvesum/verify/sides/part_index.h"
#include "curvesum/verify/sides/passes.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {
namespace {

class DatasetTables final : public TableLister {
 public:
  explicit DatasetTables(std::shared_ptr<input::Dataset> dataset) : dataset_(std::move(dataset)) {}

  absl::StatusOr<input::TableList> Tables() override { return dataset_->Tables(); }
  absl::StatusOr<Side> Table(const std::string& name) override {
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<input::Dataset> table, dataset_->Table(name));
    return SideOfDataset(std::move(table));
  }

 private:
  std::shared_ptr<input::Dataset> dataset_;
};

class SourceSide final : public Summariser,
                         public RowFetcher,
                         public RowStreamer,
                         public LiveTable {
 public:
  explicit SourceSide(std::shared_ptr<input::Dataset> dataset) : dataset_(std::move(dataset)) {}

  absl::StatusOr<input::Schema> Open(const input::Flags& flags, int threads) override {
    options_ = flags.options();
    CURVESUM_ASSIGN_OR_RETURN(source_,
                              dataset_->Open(options_, threads > 0 ? threads : UsableCpus()));
    schema_ = source_->schema();
    return source_->schema();
  }

  absl::StatusOr<ScanResult> Scan(const ScanSettings& settings, Control& control) override {
    control_ = &control;
    adjustment_ = settings.adjustment;
    CURVESUM_ASSIGN_OR_RETURN(source_, input::Adjusted(std::move(source_), adjustment_));
    index_.emplace();
    fingerprints_.reset();
    CURVESUM_ASSIGN_OR_RETURN(empty_, sketch::EmptySum(settings.suite, settings.domain));
    memory_ = settings.memory;
    threads_ = settings.threads > 0 ? settings.threads : UsableCpus();
    MultisetSum sum = *empty_;
    threads_alone_ = std::max(threads_, settings.threads_alone);
    Pass pass = NewPass();
    pass.index = &*index_;
    CURVESUM_ASSIGN_OR_RETURN(whole_, pass.Sketch(memory_.scan_cells(), sum));
    checksum_ = pass.checksum;
    return ScanResult{sum.digest().ToString(), static_cast<int64_t>(checksum_.elements),
                      std::move(pass.read.warnings), std::move(pass.read.unseen_columns)};
  }

  absl::StatusOr<sketch::CellTable> Cells(Partition partition, size_t cells,
                                          const sketch::CellTable* /*fold*/) override {
    if (partition.bits > Partition::kRereadBits) {
      if (!fingerprints_) CURVESUM_RETURN_IF_ERROR(CopyFingerprints(partition.bits));
      return CellsFromCopy(partition, cells);
    }
    if (partition.bits == 0 && whole_ && whole_->size() >= cells) return whole_->Folded(cells);
    whole_.reset();
    Pass pass = NewPass();
    // Twice the cells spare another pass if the estimate was low.
    const size_t filled = partition.bits == 0 && cells < memory_.cells() ? 2 * cells : cells;
    CURVESUM_ASSIGN_OR_RETURN(sketch::CellTable table, pass.Cells(partition, filled));
    CURVESUM_RETURN_IF_ERROR(RequireUnchanged(pass));
    if (filled == cells) return table;
    return whole_.emplace(std::move(table)).Folded(cells);
  }

  absl::StatusOr<std::vector<SimilarRow>> FindSimilar(const RowHashes& rows) override {
    if (rows.columns == 0 || rows.columns != source_->schema().columns.size()) {
      return absl::InvalidArgumentError("the rows to look for have other columns");
    }
    Pass pass = NewPass();
    pass.threads = threads_alone_;
    return pass.FindSimilar(rows);
  }

  absl::StatusOr<std::vector<Occurrences>> Fetch(std::span<const Fingerprint> wanted,
                                                 const ElementSink& sink) override {
    whole_.reset();
    fingerprints_.reset();
    Pass pass = NewPass();
    pass.exact = options_.exact;
    std::vector<bool> given(wanted.size());
    absl::Status of_sink;
    const auto give_once = [&](size_t index, std::string_view element, std::string_view exact) {
      if (!given[index]) of_sink.Update(sink(index, element, exact));
      given[index] = true;
      return of_sink;
    };
    if (const std::optional<PartIndex::Selection> selection = index_->Select(wanted)) {
      pass.parts = &selection->parts;
      absl::StatusOr<std::vector<Occurrences>> found = pass.Fetch(wanted, give_once);
      CURVESUM_RETURN_IF_ERROR(of_sink);
      // An engine may refuse a range, and an odd Parquet file may be readable only from its start.
      const bool refused =
          absl::IsInvalidArgument(found.status()) || absl::IsDataLoss(found.status());
      if (!found.ok() && !refused) return found;
      if (found.ok() && pass.checksum == selection->checksum && !pass.read.needs_second_reading)
        return found;
      // The parts were not found again, or the source was touched. Only all of it can tell.
      pass.parts = nullptr;
    }
    CURVESUM_ASSIGN_OR_RETURN(std::vector<Occurrences> found, pass.Fetch(wanted, give_once));
    CURVESUM_RETURN_IF_ERROR(RequireUnchanged(pass));
    return found;
  }

  absl::Status ReadAll(const input::NewSink& new_sink) override {
    return source_->Read({.threads = threads_}, new_sink).status();
  }

  absl::StatusOr<Look> Take(Step step) override {
    if (step == Step::kAskIfWritten) return Look{.written = dataset_->WasWritten()};
    if (step == Step::kEnd) {
      dataset_->Release();
      return Look();
    }
    CURVESUM_ASSIGN_OR_RETURN(
        input::NewSnapshot snapshot,
        dataset_->Renew({.of_copy = step == Step::kBeginAsCopy, .for_scan = true}));
    return Look{std::move(snapshot.feeds)};
  }

  absl::StatusOr<Look> LookUp(const KeyQuery& query) override {
    if (std::ranges::adjacent_find(query.key, std::greater_equal()) != query.key.end() ||
        query.key.empty() || query.key.back() >= source_->schema().columns.size())
      return absl::InvalidArgumentError("the key to look for has other columns");
    for (int tries = 1;; ++tries) {
      absl::StatusOr<Look> look = LookOnce(query);
      if (!query.fresh) return look;
      dataset_->Release();
      if (!IsPassing(look.status()) || tries == kMostTries) return look;
      CURVESUM_RETURN_IF_ERROR(control_->Sleep(std::chrono::milliseconds(10 << tries)));
    }
  }

 private:
  absl::StatusOr<Look> LookOnce(const KeyQuery& query) {
    Look look;
    if (query.fresh) {
      absl::StatusOr<input::NewSnapshot> snapshot = dataset_->Renew({.of_copy = query.of_copy});
      is_stale_ |= !snapshot.ok() || snapshot->reconnected;
      CURVESUM_RETURN_IF_ERROR(snapshot.status());
      if (is_stale_) {
        CURVESUM_ASSIGN_OR_RETURN(source_, OpenAgain(options_));
        is_stale_ = false;
      }
      look.feeds = std::move(snapshot->feeds);
    }
    std::unique_ptr<input::Source> outside;
    if (query.outside) {
      input::InputOptions options = options_;
      options.where =
          absl::StrCat("CASE WHEN (", input::WithoutEnd(options.where.value_or("1 = 1")),
                       "\n) THEN 0 ELSE 1 END = 1");
      CURVESUM_ASSIGN_OR_RETURN(outside, OpenAgain(std::move(options)));
    }
    if (!sql_table_) sql_table_ = SqlTable::Of(schema_, adjustment_, options_);
    const auto find = [&] {
      return FindRows(outside ? *outside : *source_,
                      sql_table_ && finds_keys_ ? &*sql_table_ : nullptr, query, threads_, memory_,
                      *control_);
    };
    absl::StatusOr<std::vector<FoundRow>> rows = find();
    // A key of the other side may be no value of this one's type, and its server may refuse it.
    if ((absl::IsInvalidArgument(rows.status()) || absl::IsDataLoss(rows.status())) &&
        std::exchange(finds_keys_, false))
      rows = find();
    CURVESUM_ASSIGN_OR_RETURN(look.rows, std::move(rows));
    return look;
  }

  absl::StatusOr<std::unique_ptr<input::Source>> OpenAgain(input::InputOptions options) {
    options.with_rules = false;
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<input::Source> source,
                              dataset_->Open(options, threads_));
    if (source->schema().columns != schema_.columns)
      return absl::FailedPreconditionError("its columns changed during the run; try again");
    return input::Adjusted(std::move(source), adjustment_);
  }

  Pass NewPass() { return {*source_, *empty_, threads_, *control_}; }

  absl::Status RequireUnchanged(const Pass& pass) const {
    return pass.checksum == checksum_ && !pass.read.grew ? absl::OkStatus()
                                                         : input::ChangedBetweenReadings();
  }

  absl::Status CopyFingerprints(int bits) {
    // Smaller buckets than these would be written in pieces too short to be fast.
    constexpr size_t kLeastBucketBytes = 2048;
    whole_.reset();
    bits = std::min<int>(bits, std::bit_width(memory_.list_bytes() / kLeastBucketBytes) - 1);
    BucketStore store(size_t{1} << bits, memory_.list_bytes());
    std::mutex mutex;
    const auto copy = [&](const input::Batch&, std::span<Fingerprint> fingerprints) {
      const std::scoped_lock lock(mutex);
      for (const Fingerprint& each : fingerprints)
        CURVESUM_RETURN_IF_ERROR(store.Append(Partition::IndexOf(each, bits), each));
      return absl::OkStatus();
    };
    Pass pass = NewPass();
    CURVESUM_RETURN_IF_ERROR(pass.Run(/*origins=*/false, nullptr, [&] { return copy; }));
    CURVESUM_RETURN_IF_ERROR(RequireUnchanged(pass));
    fingerprints_.emplace(std::move(store));
    return absl::OkStatus();
  }

  absl::StatusOr<sketch::CellTable> CellsFromCopy(Partition partition, size_t cells) const {
    sketch::CellTable table(cells);
    std::vector<Fingerprint> held;
    const auto add = [&](std::string_view entries) {
      held.clear();
      while (!entries.empty()) {
        const auto fingerprint = BucketStore::Take<Fingerprint>(entries);
        if (partition.Holds(fingerprint)) held.push_back(fingerprint);
      }
      table.AddAll(held);
      return control_->Check();
    };
    const uint64_t buckets = fingerprints_->buckets();
    const uint64_t first = partition.index * buckets >> partition.bits;
    const uint64_t count = std::max<uint64_t>(buckets >> partition.bits, 1);
    for (uint64_t bucket = first; bucket < first + count; ++bucket)
      CURVESUM_RETURN_IF_ERROR(fingerprints_->Read(bucket, add));
    return table;
  }

  std::shared_ptr<input::Dataset> dataset_;
  input::InputOptions options_;
  input::Schema schema_;  // Before the adjustment.
  input::Adjustment adjustment_;
  Control* control_ = nullptr;
  std::unique_ptr<input::Source> source_;
  std::optional<MultisetSum> empty_;
  MemoryLimits memory_;
  int threads_ = 1;
  int threads_alone_ = 1;
  Checksum checksum_;
  std::optional<PartIndex> index_;
  std::optional<sketch::CellTable> whole_;   // The largest table of all the elements so far.
  std::optional<BucketStore> fingerprints_;  // By partition, once many partitions are needed.
  std::optional<SqlTable> sql_table_;
  bool finds_keys_ = true;  // Until its server has refused a condition.
  bool is_stale_ = false;   // Whether the source may be of a connection that has ended.
};

}  // namespace

Side SideOfDataset(std::shared_ptr<input::Dataset> dataset) {
  const auto source = std::make_shared<SourceSide>(dataset);
  return {dataset->Describe(),
          std::make_shared<DatasetTables>(dataset),
          source,
          source,
          {},
          dataset,
          source,
          source};
}

}  // namespace curvesum::verify
