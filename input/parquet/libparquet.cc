// The plugin that reads Parquet, with Apache Arrow's library.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "arrow/c/abi.h"
#include "arrow/c/bridge.h"
#include "arrow/io/file.h"
#include "arrow/memory_pool.h"
#include "arrow/record_batch.h"
#include "arrow/type.h"
#include "arrow/util/key_value_metadata.h"
#include "curvesum/base/status.h"
#include "curvesum/input/parquet/exact_schema.h"
#include "curvesum/input/parquet/parquet_table.h"
#include "curvesum/input/typed/typed_table.h"
#include "parquet/arrow/reader.h"
#include "parquet/file_reader.h"
#include "parquet/metadata.h"
#include "parquet/properties.h"

namespace curvesum::input {
namespace {

absl::Status StatusOf(const arrow::Status& status) {
  if (status.ok()) return absl::OkStatus();
  return status.IsOutOfMemory() ? OutOfMemory()
                                : absl::DataLossError(absl::StripAsciiWhitespace(status.message()));
}

template <typename Value>
absl::StatusOr<Value> ValueOf(arrow::Result<Value> result) {
  CURVESUM_RETURN_IF_ERROR(StatusOf(result.status()));
  return result.MoveValueUnsafe();
}

// The library reports some faults by exceptions.
template <typename Work>
auto Guarded(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  } catch (const std::exception& error) {
    return absl::DataLossError(error.what());
  }
}

class GroupCursor final : public Cursor {
 public:
  GroupCursor(int group, int64_t rows) : group_(group), rows_left_(rows) {}

  absl::Status Start(std::unique_ptr<parquet::arrow::FileReader> reader,
                     const std::vector<int>& leaves) {
    reader_ = std::move(reader);
    CURVESUM_ASSIGN_OR_RETURN(batches_, ValueOf(reader_->GetRecordBatchReader({group_}, leaves)));
    return absl::OkStatus();
  }

  absl::Status Fetch(Chunk& chunk) override {
    return InGroup(group_, Guarded([&] { return Next(chunk); }));
  }

  static absl::Status InGroup(int group, const absl::Status& status) {
    return status.ok() ? status : At(absl::StrCat("cannot read row group ", group + 1), status);
  }

 private:
  absl::Status Next(Chunk& chunk) {
    CURVESUM_ASSIGN_OR_RETURN(const std::shared_ptr<arrow::RecordBatch> batch,
                              ValueOf(batches_->Next()));
    const int64_t rows = batch != nullptr ? batch->num_rows() : 0;
    rows_left_ -= rows;
    if (rows_left_ < 0 || (rows == 0 && rows_left_ > 0))
      return absl::DataLossError("it does not have as many rows as the footer says");
    if (rows == 0) return absl::OkStatus();
    chunk.rows = rows;
    CURVESUM_RETURN_IF_ERROR(StatusOf(batch->Validate()));
    return StatusOf(
        arrow::ExportRecordBatch(*batch, reinterpret_cast<::ArrowArray*>(chunk.array.get())));
  }

  int group_;
  int64_t rows_left_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

// Each row group is a part.
class ParquetTable final : public TypedTable {
 public:
  explicit ParquetTable(std::shared_ptr<arrow::io::RandomAccessFile> file)
      : file_(std::move(file)) {
    // Pages are read as they are needed, so memory does not grow with a row group.
    properties_.enable_buffered_stream();
    properties_.set_buffer_size(size_t{64} << 10);
    properties_.set_page_checksum_verification(true);
  }

  absl::Status Start() {
    metadata_ = parquet::ParquetFileReader::Open(file_, properties_)->metadata();
    exact_.emplace(*metadata_);
    CURVESUM_ASSIGN_OR_RETURN(const auto reader, NewReader(1));
    CURVESUM_RETURN_IF_ERROR(StatusOf(reader->GetSchema(&schema_)));
    const bool from_pandas = metadata_->key_value_metadata() != nullptr &&
                             metadata_->key_value_metadata()->Contains("pandas");
    for (int i = 0; i < schema_->num_fields(); ++i) {
      const std::string& name = schema_->field(i)->name();
      // An unnamed index only numbers the rows, and digest_table leaves it out too.
      if (from_pandas && name.starts_with("__index_level_") && name.ends_with("__")) continue;
      description_.names.push_back(name);
      fields_.push_back(i);
    }
    description_.unit = Origins::Unit::kRow;
    description_.rows_before_parts.clear();
    uint64_t rows = 0;
    for (int group = 0; group < metadata_->num_row_groups(); ++group) {
      description_.rows_before_parts.push_back(rows);
      const int64_t more = metadata_->RowGroup(group)->num_rows();
      rows += more;
      if (more < 0 || Origins::NumberOf(rows) != rows)
        return absl::DataLossError("a row group has an impossible size");
    }
    // Some writers leave the total at 0.
    if (std::cmp_less(rows, metadata_->num_rows()))
      return absl::DataLossError("its row groups lack some of its rows");
    return absl::OkStatus();
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    arrow::FieldVector fields;
    std::set<const parquet::schema::Node*> roots;
    const parquet::SchemaDescriptor& columns = *metadata_->schema();
    for (const size_t position : positions) {
      fields.push_back(schema_->field(fields_[position]));
      roots.insert(columns.group_node()->field(fields_[position]).get());
    }
    for (int leaf = 0; leaf < columns.num_columns(); ++leaf) {
      if (roots.contains(columns.GetColumnRoot(leaf))) leaves_.push_back(leaf);
    }
    Owned<table::ArrowSchema> exported;
    CURVESUM_RETURN_IF_ERROR(StatusOf(arrow::ExportSchema(
        arrow::Schema(fields), reinterpret_cast<::ArrowSchema*>(exported.get()))));
    exact_->Annotate(*exported.get(), leaves_);
    return exported;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t part) override {
    const int group = static_cast<int>(part);
    std::unique_ptr<GroupCursor> cursor;
    CURVESUM_RETURN_IF_ERROR(GroupCursor::InGroup(
        group, Guarded([&] {
          const std::unique_ptr<parquet::RowGroupMetaData> about = metadata_->RowGroup(group);
          const int64_t row_bytes = std::max<int64_t>(
              about->total_byte_size() / std::max<int64_t>(about->num_rows(), 1), 1);
          CURVESUM_ASSIGN_OR_RETURN(
              auto reader, NewReader(std::clamp<int64_t>(kBatchBytes / row_bytes, 1, kBatchRows)));
          cursor = std::make_unique<GroupCursor>(group, about->num_rows());
          return cursor->Start(std::move(reader), leaves_);
        })));
    return cursor;
  }

 private:
  static constexpr int64_t kBatchRows = 4096;
  static constexpr int64_t kBatchBytes = 1 << 20;

  absl::StatusOr<std::unique_ptr<parquet::arrow::FileReader>> NewReader(int64_t batch_rows) const {
    parquet::ArrowReaderProperties properties(/*use_threads=*/false);
    properties.set_pre_buffer(false);
    properties.set_batch_size(batch_rows);
    properties.set_arrow_extensions_enabled(true);
    return ValueOf(parquet::arrow::FileReader::Make(
        arrow::system_memory_pool(),
        parquet::ParquetFileReader::Open(file_, properties_, metadata_), properties));
  }

  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  parquet::ReaderProperties properties_{arrow::system_memory_pool()};
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::optional<ExactSchema> exact_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<int> fields_;  // Of schema_, for each name.
  std::vector<int> leaves_;  // Of the selected fields.
};

absl::StatusOr<std::unique_ptr<TypedTable>> Open(int descriptor) {
  CURVESUM_ASSIGN_OR_RETURN(
      auto file, ValueOf(arrow::io::ReadableFile::Open(descriptor, arrow::system_memory_pool())));
  auto table = std::make_unique<ParquetTable>(std::move(file));
  CURVESUM_RETURN_IF_ERROR(At("cannot read the Parquet footer, so the file is cut short or damaged",
                              Guarded([&] { return table->Start(); })));
  return table;
}

}  // namespace

extern "C" ParquetPlugin* const curvesum_plugin = Open;

}  // namespace curvesum::input
