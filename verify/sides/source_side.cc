#include "curvesum/verify/sides/source_side.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "curvesum/base/bucket_store.h"
#include "curvesum/base/status.h"
#include "curvesum/base/usable_cpus.h"
#include "curvesum/input/adjusted_source.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/sides/part_index.h"
#include "curvesum/verify/sides/passes.h"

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

class SourceSide final : public Summariser, public RowFetcher, public RowStreamer {
 public:
  explicit SourceSide(std::shared_ptr<input::Dataset> dataset) : dataset_(std::move(dataset)) {}

  absl::StatusOr<input::Schema> Open(const input::Flags& flags, int threads) override {
    CURVESUM_ASSIGN_OR_RETURN(
        source_, dataset_->Open(flags.options(), threads > 0 ? threads : UsableCpus()));
    return source_->schema();
  }

  absl::StatusOr<ScanResult> Scan(const ScanSettings& settings, Control& control) override {
    control_ = &control;
    CURVESUM_ASSIGN_OR_RETURN(source_, input::Adjusted(std::move(source_), settings.adjustment));
    CURVESUM_ASSIGN_OR_RETURN(empty_, sketch::EmptySum(settings.suite, settings.domain));
    memory_ = settings.memory;
    threads_ = settings.threads > 0 ? settings.threads : UsableCpus();
    MultisetSum sum = *empty_;
    threads_alone_ = std::max(threads_, settings.threads_alone);
    Pass pass = NewPass();
    pass.index = &index_;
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
    std::vector<bool> given(wanted.size());
    absl::Status of_sink;
    const auto give_once = [&](size_t index, std::string_view element) {
      if (!given[index]) of_sink.Update(sink(index, element));
      given[index] = true;
      return of_sink;
    };
    if (const std::optional<PartIndex::Selection> selection = index_.Select(wanted)) {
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

 private:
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
  Control* control_ = nullptr;
  std::unique_ptr<input::Source> source_;
  std::optional<MultisetSum> empty_;
  MemoryLimits memory_;
  int threads_ = 1;
  int threads_alone_ = 1;
  Checksum checksum_;
  PartIndex index_;
  std::optional<sketch::CellTable> whole_;   // The largest table of all the elements so far.
  std::optional<BucketStore> fingerprints_;  // By partition, once many partitions are needed.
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
          source};
}

}  // namespace curvesum::verify
