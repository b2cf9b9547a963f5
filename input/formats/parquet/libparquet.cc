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
#include "arrow/array/data.h"
#include "arrow/buffer.h"
#include "arrow/c/abi.h"
#include "arrow/c/bridge.h"
#include "arrow/chunked_array.h"
#include "arrow/io/file.h"
#include "arrow/memory_pool.h"
#include "arrow/record_batch.h"
#include "arrow/type.h"
#include "arrow/type_traits.h"
#include "arrow/util/key_value_metadata.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/formats/parquet/exact_schema.h"
#include "curvesum/input/formats/parquet/pandas_index.h"
#include "curvesum/input/formats/parquet/parquet_table.h"
#include "curvesum/input/typed/typed_table.h"
#include "parquet/arrow/reader.h"
#include "parquet/exception.h"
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
  } catch (const parquet::ParquetStatusException& error) {
    return error.status().IsOutOfMemory() ? OutOfMemory() : absl::DataLossError(error.what());
  } catch (const std::exception& error) {
    return absl::DataLossError(error.what());
  }
}

// Without its dictionaries, which do not grow with the rows.
int64_t BytesOf(const arrow::ArrayDataVector& arrays) {
  int64_t bytes = 0;
  for (const std::shared_ptr<arrow::ArrayData>& array : arrays) {
    for (const std::shared_ptr<arrow::Buffer>& buffer : array->buffers)
      bytes += buffer != nullptr ? buffer->size() : 0;
    bytes += BytesOf(array->child_data);
  }
  return bytes;
}

constexpr int64_t kMostBatchRows = 4096;

// How many rows make a batch, if `rows` of them take `bytes`. A batch grows with the columns, since
// each column's part of it costs some allocations, and brings its dictionary back into the cache.
int64_t BatchRows(size_t columns, int64_t rows, int64_t bytes) {
  const auto wanted = static_cast<int64_t>(std::clamp<size_t>(columns << 15, 1 << 20, 16 << 20));
  const int64_t row_bytes = std::max<int64_t>(bytes / std::max<int64_t>(rows, 1), 1);
  return std::clamp<int64_t>(wanted / row_bytes, 1, kMostBatchRows);
}

class GroupCursor final : public Cursor {
 public:
  // `range`, if there is one, is the last column.
  GroupCursor(int group, uint64_t rows_before, int64_t rows, std::optional<IndexLevel::Range> range)
      : group_(group), next_row_(rows_before), rows_left_(rows), range_(range) {}

  absl::Status Start(std::unique_ptr<parquet::arrow::FileReader> reader,
                     const std::vector<int>& leaves) {
    reader_ = std::move(reader);
    columns_ = leaves.size();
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
    CURVESUM_ASSIGN_OR_RETURN(std::shared_ptr<arrow::RecordBatch> batch, ValueOf(batches_->Next()));
    const int64_t rows = batch != nullptr ? batch->num_rows() : 0;
    rows_left_ -= rows;
    if (rows_left_ < 0 || (rows == 0 && rows_left_ > 0))
      return absl::DataLossError("it does not have as many rows as the footer says");
    if (rows == 0) return absl::OkStatus();
    chunk.rows = rows;
    reader_->set_batch_size(BatchRows(columns_, rows, BytesOf(batch->column_data())));
    if (range_) {
      CURVESUM_ASSIGN_OR_RETURN(const auto values, ValueOf(range_->Values(next_row_, rows)));
      CURVESUM_ASSIGN_OR_RETURN(batch, ValueOf(batch->AddColumn(batch->num_columns(), "", values)));
    }
    next_row_ += rows;
    CURVESUM_RETURN_IF_ERROR(StatusOf(batch->Validate()));
    return StatusOf(
        arrow::ExportRecordBatch(*batch, reinterpret_cast<::ArrowArray*>(chunk.array.get())));
  }

  int group_;
  uint64_t next_row_;
  int64_t rows_left_;
  size_t columns_ = 0;
  std::optional<IndexLevel::Range> range_;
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

  absl::Status Start(bool narrow) {
    metadata_ = parquet::ParquetFileReader::Open(file_, properties_)->metadata();
    exact_.emplace(*metadata_);
    CURVESUM_ASSIGN_OR_RETURN(const auto reader, NewReader(1));
    CURVESUM_RETURN_IF_ERROR(StatusOf(reader->GetSchema(&schema_)));
    description_.unit = Origins::Unit::kRow;
    description_.rows_before_parts.clear();
    for (int group = 0; group < metadata_->num_row_groups(); ++group) {
      description_.rows_before_parts.push_back(rows_);
      const int64_t more = metadata_->RowGroup(group)->num_rows();
      rows_ += more;
      if (more < 0 || Origins::NumberOf(rows_) != rows_)
        return absl::DataLossError("a row group has an impossible size");
    }
    // Some writers leave the total at 0.
    if (std::cmp_less(rows_, metadata_->num_rows()))
      return absl::DataLossError("its row groups lack some of its rows");
    return NameColumns(narrow);
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    arrow::FieldVector fields;
    std::set<const parquet::schema::Node*> roots;
    const parquet::SchemaDescriptor& columns = *metadata_->schema();
    if (positions.empty() || positions.back() < fields_.size()) range_.reset();
    if (range_ && range_->size() != rows_) {
      return absl::DataLossError(absl::StrCat(
          "pandas kept the index ", Quoted(description_.names.back()),
          " only as a range, which does not fit "
          "the rows of this file; save the frame after reset_index(), or leave that column out"));
    }
    for (const size_t position : positions.first(positions.size() - (range_ ? 1 : 0))) {
      fields.push_back(schema_->field(fields_[position]));
      roots.insert(columns.group_node()->field(fields_[position]).get());
    }
    for (int leaf = 0; leaf < columns.num_columns(); ++leaf) {
      if (roots.contains(columns.GetColumnRoot(leaf))) leaves_.push_back(leaf);
    }
    if (range_) fields.push_back(arrow::field(description_.names.back(), arrow::int64()));
    Owned<table::ArrowSchema> exported;
    CURVESUM_RETURN_IF_ERROR(
        StatusOf(arrow::ExportSchema(arrow::Schema(fields, metadata_->key_value_metadata()),
                                     reinterpret_cast<::ArrowSchema*>(exported.get()))));
    exact_->Annotate(*exported.get(), leaves_);
    return exported;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t part) override {
    const int group = static_cast<int>(part);
    std::unique_ptr<GroupCursor> cursor;
    CURVESUM_RETURN_IF_ERROR(GroupCursor::InGroup(
        group, Guarded([&] {
          const std::unique_ptr<parquet::RowGroupMetaData> about = metadata_->RowGroup(group);
          // The footer has only the encoded size, so the first batch is a trial.
          constexpr int64_t kMostTrialRows = 128;
          const int64_t rows =
              BatchRows(leaves_.size(), about->num_rows(), about->total_byte_size());
          CURVESUM_ASSIGN_OR_RETURN(auto reader, NewReader(std::min(rows, kMostTrialRows)));
          cursor = std::make_unique<GroupCursor>(group, description_.rows_before_parts[part],
                                                 about->num_rows(), range_);
          return cursor->Start(std::move(reader), leaves_);
        })));
    return cursor;
  }

 private:
  absl::Status NameColumns(bool narrow) {
    const auto& footer = metadata_->key_value_metadata();
    const int at = footer != nullptr ? footer->FindKey("pandas") : -1;
    const auto levels = at < 0 ? std::vector<IndexLevel>() : ReadPandasIndex(footer->value(at));
    if (!levels) {
      description_.hidden_columns = absl::DataLossError(
          "its pandas metadata is malformed, and may hold an index; list the columns with "
          "--columns");
    }
    std::set<std::string> left_out;
    std::string range_name;
    for (const IndexLevel& level : levels.value_or(std::vector<IndexLevel>())) {
      CURVESUM_ASSIGN_OR_RETURN(const std::optional<std::string> name, ColumnFor(level, narrow));
      if (!name && !level.range) left_out.insert(level.field);
      if (!name || !level.range) continue;
      range_ = level.range;
      range_name = *name;
    }
    for (int i = 0; i < schema_->num_fields(); ++i) {
      if (left_out.contains(schema_->field(i)->name())) continue;
      description_.names.push_back(schema_->field(i)->name());
      fields_.push_back(i);
    }
    if (range_) description_.names.push_back(range_name);
    return absl::OkStatus();
  }

  // The name under which a level of the index is read, if it is. The rules are those of
  // digest_table.
  absl::StatusOr<std::optional<std::string>> ColumnFor(const IndexLevel& level, bool narrow) {
    if (!level.range && schema_->GetFieldByName(level.field) == nullptr) return std::nullopt;
    if (!level.range && !level.field.starts_with("__index_level_")) return level.field;
    if (level.numbers_the_rows || (level.range && !level.name)) {
      if (!level.range || level.range->start != 0 || level.range->step != 1)
        description_.not_compared.push_back({"unnamed index", level.field});
      return std::nullopt;
    }
    const int twin =
        level.name && level.name != level.field ? schema_->GetFieldIndex(*level.name) : -1;
    CURVESUM_ASSIGN_OR_RETURN(const bool repeats, twin >= 0 ? Repeats(level, twin) : false);
    if (repeats) return std::nullopt;
    const std::string name = level.range && twin < 0 ? *level.name : level.field;
    description_.can_be_narrowed = true;
    if (!narrow) return name;
    description_.not_compared.push_back({"index", name, true});
    return std::nullopt;
  }

  // Whether the level has the values of that column, as after set_index(drop=False).
  absl::StatusOr<bool> Repeats(const IndexLevel& level, int column) const {
    CURVESUM_ASSIGN_OR_RETURN(const auto reader, NewReader(kMostBatchRows));
    // The library numbers a row group's columns by their fields.
    for (int group = 0; group < metadata_->num_row_groups(); ++group) {
      std::shared_ptr<arrow::ChunkedArray> own;
      std::shared_ptr<arrow::ChunkedArray> index;
      CURVESUM_RETURN_IF_ERROR(StatusOf(reader->RowGroup(group)->Column(column)->Read(&own)));
      if (level.range) {
        CURVESUM_ASSIGN_OR_RETURN(
            const auto values,
            ValueOf(level.range->Values(description_.rows_before_parts[group], own->length())));
        index = std::make_shared<arrow::ChunkedArray>(values);
      } else {
        CURVESUM_RETURN_IF_ERROR(StatusOf(
            reader->RowGroup(group)->Column(schema_->GetFieldIndex(level.field))->Read(&index)));
      }
      if (!own->Equals(*index)) return false;
    }
    return true;
  }

  absl::StatusOr<std::unique_ptr<parquet::arrow::FileReader>> NewReader(int64_t batch_rows) const {
    parquet::ArrowReaderProperties properties(/*use_threads=*/false);
    properties.set_pre_buffer(false);
    properties.set_batch_size(batch_rows);
    properties.set_arrow_extensions_enabled(true);
    return ValueOf(parquet::arrow::FileReader::Make(
        arrow::default_memory_pool(),
        parquet::ParquetFileReader::Open(file_, properties_, metadata_), properties));
  }

  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  parquet::ReaderProperties properties_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::optional<ExactSchema> exact_;
  std::shared_ptr<arrow::Schema> schema_;
  uint64_t rows_ = 0;
  std::vector<int> fields_;  // Of schema_, for each name but that of the range.
  std::optional<IndexLevel::Range> range_;
  std::vector<int> leaves_;  // Of the selected fields.
};

absl::StatusOr<std::unique_ptr<TypedTable>> Open(int descriptor, bool narrow) {
  CURVESUM_ASSIGN_OR_RETURN(auto file, ValueOf(arrow::io::ReadableFile::Open(descriptor)));
  auto table = std::make_unique<ParquetTable>(std::move(file));
  const absl::Status status = Guarded([&] { return table->Start(narrow); });
  if (absl::IsResourceExhausted(status)) return status;
  CURVESUM_RETURN_IF_ERROR(
      At("cannot read the Parquet footer, so the file is cut short or damaged", status));
  return table;
}

}  // namespace

extern "C" ParquetPlugin* const curvesum_plugin = Open;

}  // namespace curvesum::input
