#include "curvesum/input/formats/parquet/group_cursor.h"

#include <algorithm>
#include <cstddef>
#include <list>
#include <map>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "arrow/array/data.h"
#include "arrow/buffer.h"
#include "arrow/c/abi.h"
#include "arrow/c/bridge.h"
#include "arrow/memory_pool.h"
#include "arrow/record_batch.h"
#include "arrow/type.h"
#include "curvesum/base/status.h"
#include "curvesum/input/formats/parquet/library_status.h"
#include "curvesum/input/formats/parquet/page_skipping.h"

namespace curvesum::input {
namespace {

using RecordBatch = std::shared_ptr<arrow::RecordBatch>;

constexpr int64_t kPartRows = 2 * kMostBatchRows;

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

// How many rows make a batch, if `rows` of them take `bytes`. A batch grows with the columns, since
// each column's part of it costs some allocations, and brings its dictionary back into the cache.
int64_t BatchRows(size_t columns, int64_t rows, int64_t bytes) {
  const auto wanted = static_cast<int64_t>(std::clamp<size_t>(columns << 15, 1 << 20, 16 << 20));
  const int64_t row_bytes = std::max<int64_t>(bytes / std::max<int64_t>(rows, 1), 1);
  return std::clamp<int64_t>(wanted / row_bytes, 1, kMostBatchRows);
}

absl::Status WrongRowCount() {
  return absl::DataLossError("it does not have as many rows as the footer says");
}

// The first wanted row of the file from `row` on, or else `end`, whichever comes first.
int64_t FirstWantedRow(const ReadOptions& options, int64_t row, int64_t end) {
  while (row < end && !options.Wants(row / kPartRows)) row += kPartRows - row % kPartRows;
  return std::min(row, end);
}

// Its rows are numbered within the group.
class GroupCursor final : public Cursor {
 public:
  GroupCursor(const ParquetSelection& selection, int group, const ReadOptions& options)
      : selection_(selection), group_(group), options_(options) {}

  absl::Status Fetch(Chunk& chunk) override {
    const absl::Status status = Guarded([&] { return Next(chunk); });
    return status.ok() ? status : At(absl::StrCat("cannot read row group ", group_ + 1), status);
  }

 private:
  // Some of the selected fields, which are read together.
  struct Fields {
    std::vector<int> leaves;
    PageChoice pages = {};
    std::unique_ptr<arrow::RecordBatchReader> batches = {};
    int64_t rows_read = 0;

    int64_t next_row() const { return rows_read + pages.rows_skipped; }
  };

  uint64_t PartOf(int64_t row) const { return (rows_before_ + row) / kPartRows; }
  int64_t EndOfPart(int64_t row) const {
    return std::min(rows_, row + kPartRows - (rows_before_ + row) % kPartRows);
  }
  int64_t FirstWanted(int64_t row, int64_t end) const {
    return FirstWantedRow(options_, rows_before_ + row, rows_before_ + end) - rows_before_;
  }

  bool IsWanted(int group) const {
    if (!options_.wanted_parts) return true;
    const auto first = static_cast<int64_t>(selection_.rows_before_groups[group]);
    const int64_t end = first + selection_.metadata->RowGroup(group)->num_rows();
    return FirstWantedRow(options_, first, end) < end;
  }

  absl::Status Next(Chunk& chunk) {
    const int64_t first = FirstWanted(next_row_, rows_);
    // A whole reading goes on to see that the group has no more rows.
    if (first == rows_ && options_.wanted_parts) return absl::OkStatus();
    if (reader_ == nullptr) CURVESUM_RETURN_IF_ERROR(Start());
    const int64_t rows = std::clamp<int64_t>(EndOfPart(first) - first, 1, batch_rows_);
    CURVESUM_ASSIGN_OR_RETURN(RecordBatch batch, options_.wanted_parts
                                                     ? ReadEachField(first, rows)
                                                     : Read(fields_.front(), rows));
    if ((batch == nullptr) != (first == rows_)) return WrongRowCount();
    if (batch == nullptr) return absl::OkStatus();
    chunk.rows = batch->num_rows();
    chunk.skipped = first - next_row_;
    chunk.part = PartOf(first);
    next_row_ = first + batch->num_rows();
    batch_rows_ =
        BatchRows(selection_.leaves.size(), batch->num_rows(), BytesOf(batch->column_data()));
    if (selection_.range) {
      CURVESUM_ASSIGN_OR_RETURN(const auto values, ValueOf(selection_.range->Values(
                                                       rows_before_ + first, batch->num_rows())));
      CURVESUM_ASSIGN_OR_RETURN(batch, ValueOf(batch->AddColumn(batch->num_columns(), "", values)));
    }
    CURVESUM_RETURN_IF_ERROR(StatusOf(batch->Validate()));
    return StatusOf(
        arrow::ExportRecordBatch(*batch, reinterpret_cast<::ArrowArray*>(chunk.array.get())));
  }

  absl::Status Start() {
    // The footer has only the encoded size, so the first batch is a trial.
    constexpr int64_t kMostTrialRows = 128;
    batch_rows_ = std::min(kMostTrialRows,
                           BatchRows(selection_.leaves.size(), rows_,
                                     selection_.metadata->RowGroup(group_)->total_byte_size()));
    if (!options_.wanted_parts) fields_.push_back({selection_.leaves});
    const ArrowFile file =
        selection_.group_files->For(group_, [&](int group) { return IsWanted(group); });
    CURVESUM_ASSIGN_OR_RETURN(
        reader_, selection_.NewReader(batch_rows_, options_.wanted_parts ? SeparateTheFields(file)
                                                                         : selection_.Plain(file)));
    for (Fields& each : fields_) {
      CURVESUM_ASSIGN_OR_RETURN(each.batches,
                                ValueOf(reader_->GetRecordBatchReader({group_}, each.leaves)));
    }
    return absl::OkStatus();
  }

  // The pages of each column begin at other rows. A nested column's do not say at which.
  std::unique_ptr<parquet::ParquetFileReader> SeparateTheFields(const ArrowFile& file) {
    const parquet::SchemaDescriptor& schema = *selection_.metadata->schema();
    std::map<int, PageChoice*> choices;
    for (const int leaf : selection_.leaves) {
      const parquet::schema::Node* const root = schema.GetColumnRoot(leaf);
      if (fields_.empty() || schema.GetColumnRoot(fields_.back().leaves[0]) != root)
        fields_.emplace_back();
      fields_.back().leaves.push_back(leaf);
      if (!root->is_primitive() || root->is_repeated()) continue;
      // With the row before each wanted one, a page can be entered before a wanted row is read.
      fields_.back().pages.keeps = [this](int64_t first, int64_t rows) {
        const int64_t end = std::min(first + rows + 1, rows_);
        return FirstWanted(first, end) < end;
      };
      choices[leaf] = &fields_.back().pages;
    }
    return OpenSkippingPages(file, selection_.properties, selection_.metadata, [choices](int leaf) {
      return choices.contains(leaf) ? choices.at(leaf) : nullptr;
    });
  }

  // Up to `rows` rows, or null at the end.
  absl::StatusOr<RecordBatch> Read(Fields& fields, int64_t rows) {
    reader_->set_batch_size(rows);
    CURVESUM_ASSIGN_OR_RETURN(const RecordBatch batch, ValueOf(fields.batches->Next()));
    if (batch == nullptr || batch->num_rows() == 0) return nullptr;
    fields.rows_read += batch->num_rows();
    return batch;
  }

  absl::StatusOr<RecordBatch> ReadEachField(int64_t first, int64_t rows) {
    arrow::FieldVector types;
    arrow::ArrayVector columns;
    for (Fields& field : fields_) {
      while (field.next_row() < first) {
        const int64_t end = field.pages.keeps ? std::min(first, field.pages.rows_seen) : first;
        CURVESUM_ASSIGN_OR_RETURN(
            const RecordBatch unwanted,
            Read(field, std::clamp<int64_t>(end - field.next_row(), 1, batch_rows_)));
        if (unwanted == nullptr) return WrongRowCount();
      }
      CURVESUM_ASSIGN_OR_RETURN(const RecordBatch batch, Read(field, rows));
      if (batch == nullptr || batch->num_rows() != rows) return WrongRowCount();
      types.push_back(batch->schema()->field(0));
      columns.push_back(batch->column(0));
    }
    return arrow::RecordBatch::Make(arrow::schema(std::move(types)), rows, std::move(columns));
  }

  const ParquetSelection& selection_;
  int group_;
  int64_t rows_before_ = static_cast<int64_t>(selection_.rows_before_groups[group_]);
  const ReadOptions& options_;
  int64_t rows_ = selection_.metadata->RowGroup(group_)->num_rows();
  int64_t next_row_ = 0;
  int64_t batch_rows_ = 0;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::list<Fields> fields_;
};

}  // namespace

std::unique_ptr<parquet::ParquetFileReader> ParquetSelection::Plain(ArrowFile file) const {
  return parquet::ParquetFileReader::Open(std::move(file), properties, metadata);
}

absl::StatusOr<std::unique_ptr<parquet::arrow::FileReader>> ParquetSelection::NewReader(
    int64_t batch_rows, std::unique_ptr<parquet::ParquetFileReader> source) const {
  parquet::ArrowReaderProperties own(/*use_threads=*/false);
  own.set_pre_buffer(false);
  own.set_batch_size(batch_rows);
  own.set_arrow_extensions_enabled(true);
  if (source == nullptr) source = Plain(AsArrowFile(bytes));
  return ValueOf(
      parquet::arrow::FileReader::Make(arrow::default_memory_pool(), std::move(source), own));
}

absl::StatusOr<std::unique_ptr<Cursor>> OpenRowGroup(const ParquetSelection& selection, int group,
                                                     const ReadOptions& options) {
  if (group == 0) selection.group_files->Restart();
  return Guarded([&]() -> absl::StatusOr<std::unique_ptr<Cursor>> {
    return std::make_unique<GroupCursor>(selection, group, options);
  });
}

}  // namespace curvesum::input
