// The other columns are copied as their pages lie in the file, so they keep every value and type,
// even those that Arrow cannot hold. Only the footer is written anew, without page indexes and
// Bloom filters. Nothing that describes the old values, such as their least and greatest, is
// carried over.

#include "curvesum/input/formats/parquet/rewriter.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "arrow/buffer.h"
#include "arrow/io/interfaces.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/formats/parquet/arrow_file.h"
#include "curvesum/input/formats/parquet/library_status.h"
#include "curvesum/input/formats/parquet/writers_schemas.h"
#include "parquet/column_writer.h"
#include "parquet/file_reader.h"
#include "parquet/file_writer.h"
#include "parquet/metadata.h"
#include "parquet/statistics.h"

namespace curvesum::input {
namespace {

using parquet::Encoding;
using parquet::schema::GroupNode;

class CallbackStream final : public arrow::io::OutputStream {
 public:
  explicit CallbackStream(const ParquetChanges& changes) : changes_(changes) {}

  arrow::Status Write(const void* data, int64_t size) override {
    size_ += size;
    const absl::Status status =
        changes_.write({static_cast<const char*>(data), static_cast<size_t>(size)});
    return status.ok() ? arrow::Status::OK() : arrow::Status::IOError(status.message());
  }
  arrow::Result<int64_t> Tell() const override { return size_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  const ParquetChanges& changes_;
  int64_t size_ = 0;
};

// Gives `copy` the description of a chunk whose bytes have moved by `shift`.
void Describe(const parquet::ColumnChunkMetaData& chunk, int64_t shift,
              parquet::ColumnChunkMetaDataBuilder& copy) {
  std::map<Encoding::type, int32_t> of_dictionary;
  std::map<Encoding::type, int32_t> of_data;
  for (const parquet::PageEncodingStats& pages : chunk.encoding_stats()) {
    const bool dictionary = pages.page_type == parquet::PageType::DICTIONARY_PAGE;
    (dictionary ? of_dictionary : of_data)[pages.encoding] += pages.count;
  }
  // Where the pages were not counted, readers must expect data in each encoding that is listed.
  for (const Encoding::type encoding : chunk.encodings()) {
    if (chunk.encoding_stats().empty()) of_data[encoding] = 1;
  }
  if (const auto statistics = chunk.encoded_statistics()) copy.SetStatistics(*statistics);
  const int64_t start = StartOf(chunk);
  copy.Finish(chunk.num_values(), start != chunk.data_page_offset() ? start + shift : 0, -1,
              std::max(chunk.data_page_offset(), start) + shift, chunk.total_compressed_size(),
              chunk.total_uncompressed_size(), !of_dictionary.empty(), false, of_dictionary,
              of_data);
}

class Rewriter final : public ParquetRewriter {
 public:
  Rewriter(std::shared_ptr<RandomAccess> bytes, ParquetChanges changes)
      : bytes_(std::move(bytes)), changes_(std::move(changes)) {}

  absl::Status Start() {
    old_ = parquet::ReadMetaData(file_);
    if (old_->is_encryption_algorithm_set())
      return absl::InvalidArgumentError("this Parquet file is encrypted, which is not supported");
    CURVESUM_RETURN_IF_ERROR(LayOut());
    std::vector<int> copied;
    for (int i = 0; i < schema_.num_columns(); ++i) {
      if (!IsChanged(i)) copied.push_back(i);
    }
    group_files_.emplace(bytes_, old_, std::move(copied));
    CURVESUM_ASSIGN_OR_RETURN(notes_, WithTextColumns(old_->key_value_metadata(), changes_));
    parquet::WriterProperties::Builder properties;
    for (int i = 0; old_->num_row_groups() > 0 && i < schema_.num_columns(); ++i)
      properties.compression(schema_.Column(i)->path(),
                             old_->RowGroup(0)->ColumnChunk(i)->compression());
    properties_ = properties.build();
    footer_ = parquet::FileMetaDataBuilder::Make(&schema_, properties_);
    CURVESUM_RETURN_IF_ERROR(StatusOf(out_->Write("PAR1", 4)));
    return CopyUpToAChange();
  }

  absl::Status Append(std::span<const std::string_view> cells) override {
    return Guarded([&] {
      if (writer_ == nullptr || std::ssize(cells) > rows_left_) return WrongCells();
      std::vector<int16_t> levels;
      std::vector<parquet::ByteArray> values;
      for (const std::string_view cell : cells) {
        levels.push_back(cell.data() != nullptr ? 1 : 0);
        if (cell.data() != nullptr) values.emplace_back(cell);
      }
      if (values.size() != cells.size() && writer_->descr()->max_definition_level() == 0)
        return WrongCells();
      static_cast<parquet::ByteArrayWriter&>(*writer_).WriteBatch(std::ssize(cells), levels.data(),
                                                                  nullptr, values.data());
      rows_left_ -= std::ssize(cells);
      Report(static_cast<double>(rows_left_) / static_cast<double>(group_->num_rows()));
      return CopyUpToAChange();
    });
  }

  absl::Status Finish() override {
    if (writer_ != nullptr) return WrongCells();
    return Guarded([&] {
      parquet::WriteFileMetaData(*footer_->Finish(notes_), out_.get());
      return absl::OkStatus();
    });
  }

 private:
  static absl::Status WrongCells() {
    return absl::DataLossError("a column does not have the rows that the footer says");
  }

  bool IsChanged(int column) const {
    return std::ranges::count(changes_.columns, schema_.GetColumnRoot(column)->name()) != 0;
  }

  absl::Status LayOut() {
    // A node has one parent, so these come from a second reading of the footer.
    const std::shared_ptr<parquet::FileMetaData> spare = parquet::ReadMetaData(file_);
    const GroupNode& root = *spare->schema()->group_node();
    parquet::schema::NodeVector fields;
    for (int i = 0; i < root.field_count(); ++i) fields.push_back(root.field(i));
    for (const std::string& name : changes_.columns) {
      const int at = root.FieldIndex(name);
      if (at < 0) {
        return absl::InvalidArgumentError(
            absl::StrCat("pandas kept the index ", Quoted(name),
                         " only as a range; save the frame after reset_index()"));
      }
      const auto repetition =
          changes_.adds_nulls ? parquet::Repetition::OPTIONAL : fields[at]->repetition();
      fields[at] = parquet::schema::PrimitiveNode::Make(
          name, repetition, parquet::LogicalType::String(), parquet::Type::BYTE_ARRAY, -1,
          fields[at]->field_id());
    }
    schema_.Init(GroupNode::Make(root.name(), parquet::Repetition::REQUIRED, fields));
    for (int i = 0; i < schema_.num_columns(); ++i) {
      if (schema_.Column(i)->logical_type()->is_valid()) continue;
      return absl::UnimplementedError(absl::StrCat(
          "column ", Quoted(schema_.Column(i)->path()->ToDotString()),
          " has a type that is newer than our Parquet library, so a copy would lose it"));
    }
    return absl::OkStatus();
  }

  // Ends a changed column that has all its rows, and goes on to the next that lacks some.
  absl::Status CopyUpToAChange() {
    while (rows_left_ == 0) {
      if (writer_ != nullptr) group_bytes_ += std::exchange(writer_, nullptr)->Close();
      if (group_ != nullptr && column_ == schema_.num_columns()) {
        new_group_->Finish(std::exchange(group_bytes_, 0));
        group_.reset();
      }
      if (group_ == nullptr && groups_ == old_->num_row_groups()) break;
      if (group_ == nullptr) {
        file_ = group_files_->For(groups_, [](int) { return true; });
        group_ = old_->RowGroup(groups_++);
        new_group_ = footer_->AppendRowGroup();
        new_group_->set_num_rows(group_->num_rows());
        column_ = 0;
      }
      CURVESUM_RETURN_IF_ERROR(BeginColumn(column_++));
    }
    return absl::OkStatus();
  }

  absl::Status BeginColumn(int column) {
    chunk_ = group_->ColumnChunk(column);
    parquet::ColumnChunkMetaDataBuilder& copy = *new_group_->NextColumnChunk();
    const parquet::Compression::type codec = properties_->compression(copy.descr()->path());
    if (IsChanged(column)) {
      writer_ = parquet::ColumnWriter::Make(&copy, parquet::PageWriter::Open(out_, codec, &copy),
                                            properties_.get());
      rows_left_ = group_->num_rows();
      return absl::OkStatus();
    }
    if (chunk_->compression() != codec || !chunk_->file_path().empty()) {
      return absl::UnimplementedError(
          absl::StrCat("column ", Quoted(copy.descr()->path()->ToDotString()),
                       " changes its compression, or lies in another file; save the table anew"));
    }
    constexpr int64_t kPieceBytes = 1 << 20;
    const int64_t start = StartOf(*chunk_);
    const int64_t size = chunk_->total_compressed_size();
    if (start < 0 || size < 0 || size > file_size_ - start)
      return absl::DataLossError("a column lies outside the file, which is damaged");
    Describe(*chunk_, *out_->Tell() - start, copy);
    for (int64_t at = 0; at < size; at += kPieceBytes) {
      CURVESUM_ASSIGN_OR_RETURN(
          const std::shared_ptr<arrow::Buffer> piece,
          ValueOf(file_->ReadAt(start + at, std::min(kPieceBytes, size - at))));
      CURVESUM_RETURN_IF_ERROR(StatusOf(out_->Write(piece->data(), piece->size())));
    }
    group_bytes_ += chunk_->total_uncompressed_size();
    return absl::OkStatus();
  }

  // `left` is the share of the column that is yet to be written.
  void Report(double left) const {
    if (!changes_.progress) return;
    const auto size = static_cast<double>(chunk_->total_compressed_size());
    changes_.progress(StartOf(*chunk_) + static_cast<int64_t>(size * (1 - left)), file_size_);
  }

  const std::shared_ptr<RandomAccess> bytes_;
  ArrowFile file_ = AsArrowFile(bytes_);
  std::optional<GroupFiles> group_files_;
  const ParquetChanges changes_;
  const std::shared_ptr<CallbackStream> out_ = std::make_shared<CallbackStream>(changes_);
  const int64_t file_size_ = static_cast<int64_t>(bytes_->size());
  std::shared_ptr<parquet::FileMetaData> old_;
  parquet::SchemaDescriptor schema_;
  FooterNotes notes_;
  std::shared_ptr<parquet::WriterProperties> properties_;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;

  int groups_ = 0;  // Those that were begun, and the same for the last one's columns.
  int column_ = 0;
  std::unique_ptr<parquet::RowGroupMetaData> group_;
  std::unique_ptr<parquet::ColumnChunkMetaData> chunk_;
  parquet::RowGroupMetaDataBuilder* new_group_ = nullptr;
  int64_t group_bytes_ = 0;
  std::shared_ptr<parquet::ColumnWriter> writer_;  // While a changed column is being written.
  int64_t rows_left_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ParquetRewriter>> NewParquetRewriter(
    std::shared_ptr<RandomAccess> bytes, ParquetChanges changes) {
  auto rewriter = std::make_unique<Rewriter>(std::move(bytes), std::move(changes));
  CURVESUM_RETURN_IF_ERROR(Guarded([&] { return rewriter->Start(); }));
  return rewriter;
}

}  // namespace curvesum::input
