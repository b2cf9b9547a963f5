#include "curvesum/input/folders/folder_source.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/file_source.h"
#include "curvesum/input/folders/listing.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/input/storage/part_queue.h"
#include "curvesum/input/workers.h"
#include "curvesum/record/record_layout.h"

namespace curvesum::input {
namespace {

// Smaller files are read side by side, and larger ones one after the other by all threads.
constexpr uint64_t kLargeFileBytes = uint64_t{16} << 20;
// A large file's own parts are numbered in the bits below this one.
constexpr int kPartShift = 32;
constexpr size_t kMostWarnings = 10;

// Adds up the results of the files, and keeps the error of the first. Any thread may call it.
class FileTotals {
 public:
  explicit FileTotals(size_t columns) : total_{.nulls = std::vector<uint64_t>(columns)} {}

  // Returns whether no file has failed.
  bool Add(size_t index, std::string_view name, const absl::StatusOr<ReadResult>& part) {
    const std::scoped_lock lock(mutex_);
    if (!part.ok()) {
      errors_[index] = At(name, part.status());
      return false;
    }
    total_.elements += part->elements;
    for (size_t i = 0; i < part->nulls.size(); ++i) total_.nulls[i] += part->nulls[i];
    total_.needs_second_reading |= part->needs_second_reading;
    total_.grew |= part->grew;
    for (const std::string& warning : part->warnings)
      warnings_.emplace(index, absl::StrCat(name, ": ", warning));
    while (warnings_.size() > kMostWarnings) warnings_.erase(std::prev(warnings_.end()));
    return errors_.empty();
  }

  // These two require that no thread is at work.
  bool failed() const { return !errors_.empty(); }
  absl::StatusOr<ReadResult> Total() const {
    if (failed()) return errors_.begin()->second;
    ReadResult total = total_;
    for (const auto& [index, warning] : warnings_) total.warnings.push_back(warning);
    return total;
  }

 private:
  std::mutex mutex_;
  ReadResult total_;
  std::map<size_t, absl::Status> errors_;
  std::multimap<size_t, std::string> warnings_;
};

class FolderSource final : public Source {
 public:
  FolderSource(Storage& storage, std::string folder, InputOptions options)
      : storage_(storage), folder_(std::move(folder)), options_(std::move(options)) {}

  absl::Status Start(int threads) {
    CURVESUM_ASSIGN_OR_RETURN(FolderListing listing, ListFolder(storage_, folder_));
    files_ = std::move(listing.files);
    // Hive leaves a file of no bytes for a bucket that has no rows.
    if (options_.format == Format::kParquet)
      std::erase_if(files_, [](const PartFile& file) { return file.bytes == 0; });
    if (options_.format == Format::kJsonLines) CURVESUM_RETURN_IF_ERROR(CollectJsonNames(threads));
    // A part with no rows may have no header either.
    for (size_t i = 0; i < files_.size() && schema_.columns.empty(); ++i) {
      const absl::StatusOr<std::unique_ptr<Source>> source =
          OpenFile(i, storage_.OpenPart(PathOf(i)));
      if (!source.ok()) return At(files_[i].path, source.status());
      schema_ = (*source)->schema();
      model_ = i;
    }
    CURVESUM_RETURN_IF_ERROR(RequireListedColumns());
    for (const PartFile& file : files_) schema_.origins.files.push_back(file.path);
    for (const std::string& path : listing.bookkeeping)
      schema_.not_compared.push_back({"file", path});
    for (const std::string& path : listing.hidden_data)
      schema_.not_compared.push_back({"hidden file", path});
    return absl::OkStatus();
  }

  const Schema& schema() const override { return schema_; }

  absl::StatusOr<ReadResult> Read(const ReadOptions& options, const NewSink& new_sink) override {
    // Each file's threads use the same sinks as the last one's, in the same order.
    std::deque<Sink> sinks;
    size_t in_use = 0;
    const auto next_sink = [&]() -> const Sink& {
      return in_use++ < sinks.size() ? sinks[in_use - 1] : sinks.emplace_back(new_sink());
    };
    FileTotals totals(schema_.columns.size());
    PartQueue queue = QueueOf([&](size_t i) { return IsWanted(i, options); });
    for (size_t start = 0; start < files_.size() && !totals.failed(); in_use = 0) {
      if (IsLarge(files_[start])) {
        totals.Add(start, files_[start].path, ReadFile(start, queue, options, next_sink));
        ++start;
        continue;
      }
      size_t stop = start;
      while (stop < files_.size() && !IsLarge(files_[stop])) ++stop;
      std::atomic<size_t> next = std::exchange(start, stop);
      CURVESUM_RETURN_IF_ERROR(RunSteps(options.threads, [&]() -> Step {
        return [&, &sink = next_sink()] {
          const size_t i = next++;
          return i < stop &&
                 totals.Add(i, files_[i].path,
                            ReadFile(i, queue, options, [&]() -> const Sink& { return sink; }));
        };
      }));
    }
    CURVESUM_ASSIGN_OR_RETURN(ReadResult total, totals.Total());
    if (total.elements == 0 && !options_.allow_empty && !options.wanted_parts) return NoRows();
    return total;
  }

 private:
  static bool IsLarge(const PartFile& file) { return file.bytes >= kLargeFileBytes; }

  bool IsWanted(size_t index, const ReadOptions& options) const {
    return IsLarge(files_[index]) || options.Wants(uint64_t{index} << kPartShift);
  }

  std::string PathOf(size_t index) const { return absl::StrCat(folder_, "/", files_[index].path); }

  PartQueue QueueOf(const std::function<bool(size_t)>& wanted) const {
    return {storage_, files_.size(),
            [this, wanted](size_t i) { return wanted(i) ? PathOf(i) : ""; },
            options_.format == Format::kParquet ? File::Ends::kBoth : File::Ends::kFront};
  }

  // The columns are the names that occur in any file.
  absl::Status CollectJsonNames(int threads) {
    std::set<std::string> known;
    PartQueue queue = QueueOf([](size_t) { return true; });
    for (size_t i = 0; i < files_.size(); ++i) {
      const absl::StatusOr<std::unique_ptr<File>> file = queue.Open(i);
      absl::StatusOr<std::vector<std::string>> names =
          file.ok() ? NamesInJsonFile(**file, options_, threads) : file.status();
      if (!names.ok()) return At(files_[i].path, names.status());
      for (const std::string& name : json_names_.emplace_back(*std::move(names))) {
        if (known.insert(record::NormalizeName(name)).second) all_json_names_.push_back(name);
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<Source>> OpenFile(
      size_t index, absl::StatusOr<std::unique_ptr<File>> file) const {
    CURVESUM_RETURN_IF_ERROR(file.status());
    InputOptions options = options_;
    options.allow_empty = true;
    table::ColumnChoice& choice = options.choice;
    choice.constants = files_[index].partitions;
    choice.absent_is_null = !choice.columns.empty();
    if (options.format == Format::kJsonLines) options.json_names = json_names_[index];
    choice.null_unless_present = all_json_names_;
    return OpenFileSource(*std::move(file), std::move(options));
  }

  // A misspelled name would otherwise be NULL throughout, and pass for a column that matches.
  absl::Status RequireListedColumns() const {
    std::set<std::string> unseen;
    if (!schema_.columns.empty() && !options_.choice.columns.empty()) {
      for (const SourceColumn& column : schema_.columns) {
        if (column.absent) unseen.insert(column.name);
      }
    }
    PartQueue queue = QueueOf([&](size_t i) { return i > model_; });
    for (size_t i = model_ + 1; i < files_.size() && !unseen.empty(); ++i) {
      const absl::StatusOr<std::unique_ptr<Source>> source = OpenFile(i, queue.Open(i));
      if (!source.ok()) return At(files_[i].path, source.status());
      for (const SourceColumn& column : (*source)->schema().columns) {
        if (!column.absent) unseen.erase(column.name);
      }
    }
    if (unseen.empty()) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("--columns names ", Quoted(*unseen.begin()), ", which no file has"));
  }

  absl::Status RequireSameColumns(const Schema& schema) const {
    const auto [own, model] = std::ranges::mismatch(schema.columns, schema_.columns, {},
                                                    &SourceColumn::name, &SourceColumn::name);
    if (schema.columns.empty() || (own == schema.columns.end() && model == schema_.columns.end()))
      return absl::OkStatus();
    const bool extra =
        model == schema_.columns.end() || (own != schema.columns.end() && own->name < model->name);
    return absl::InvalidArgumentError(
        absl::StrCat(extra ? "it has" : "it lacks", " the column ",
                     Quoted((extra ? own : model)->name), ", unlike ", files_[model_].path,
                     "; list the columns with --columns, and those that a file lacks are NULL"));
  }

  // A small file is one part of the folder, and is read by the calling thread alone.
  absl::StatusOr<ReadResult> ReadFile(size_t index, PartQueue& queue, const ReadOptions& options,
                                      const std::function<const Sink&()>& next_sink) const {
    const bool large = IsLarge(files_[index]);
    const uint64_t first_part = uint64_t{index} << kPartShift;
    if (!IsWanted(index, options)) return ReadResult();
    ReadOptions own = {.threads = large ? options.threads : 1,
                       .origins = options.origins,
                       .block_bytes = options.block_bytes,
                       .quoted_columns = options.quoted_columns};
    if (large && options.wanted_parts)
      own.wanted_parts = [&](uint64_t part) { return options.Wants(first_part | part); };

    CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<Source> source,
                              OpenFile(index, queue.Open(index)));
    CURVESUM_RETURN_IF_ERROR(RequireSameColumns(source->schema()));
    return source->Read(own, [&] {
      return [&, &sink = next_sink(),
              origins = std::vector<uint64_t>()](const Batch& batch) mutable {
        origins.assign(batch.origins.begin(), batch.origins.end());
        for (uint64_t& origin : origins) origin |= uint64_t{index} << Origins::kFileShift;
        return sink({batch.elements, origins, first_part | (large ? batch.part.value_or(0) : 0)});
      };
    });
  }

  Storage& storage_;
  std::string folder_;
  InputOptions options_;
  std::vector<PartFile> files_;
  std::vector<std::vector<std::string>> json_names_;  // Of each file.
  std::vector<std::string> all_json_names_;
  Schema schema_ = {.is_table = true};
  size_t model_ = 0;  // The file that the schema comes from.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> OpenFolderSource(Storage& storage,
                                                         const std::string& folder,
                                                         InputOptions options, int threads) {
  auto source = std::make_unique<FolderSource>(storage, folder, std::move(options));
  CURVESUM_RETURN_IF_ERROR(source->Start(threads));
  return source;
}

}  // namespace curvesum::input
