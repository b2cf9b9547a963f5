// The plugin that reads and rewrites Parquet, with Apache Arrow's library.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "arrow/c/abi.h"
#include "arrow/c/bridge.h"
#include "arrow/chunked_array.h"
#include "arrow/type.h"
#include "arrow/type_traits.h"
#include "arrow/util/key_value_metadata.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/formats/parquet/exact_schema.h"
#include "curvesum/input/formats/parquet/group_cursor.h"
#include "curvesum/input/formats/parquet/library_status.h"
#include "curvesum/input/formats/parquet/pandas_index.h"
#include "curvesum/input/formats/parquet/parquet_table.h"
#include "curvesum/input/formats/parquet/rewriter.h"
#include "curvesum/input/typed/typed_table.h"
#include "parquet/arrow/reader.h"
#include "parquet/file_reader.h"
#include "parquet/metadata.h"
#include "parquet/properties.h"

namespace curvesum::input {
namespace {

// Each row group is a stream.
class ParquetTable final : public TypedTable {
 public:
  explicit ParquetTable(std::shared_ptr<RandomAccess> bytes) : selection_{std::move(bytes)} {
    // Pages are read as they are needed, so memory does not grow with a row group.
    selection_.properties.enable_buffered_stream();
    selection_.properties.set_buffer_size(size_t{64} << 10);
    selection_.properties.set_page_checksum_verification(true);
  }

  absl::Status Start(bool narrow) {
    selection_.metadata = selection_.Plain(AsArrowFile(selection_.bytes))->metadata();
    exact_.emplace(*selection_.metadata);
    CURVESUM_ASSIGN_OR_RETURN(const auto reader, selection_.NewReader(1));
    CURVESUM_RETURN_IF_ERROR(StatusOf(reader->GetSchema(&schema_)));
    description_.unit = Origins::Unit::kRow;
    description_.rows_before_streams.clear();
    for (int group = 0; group < selection_.metadata->num_row_groups(); ++group) {
      description_.rows_before_streams.push_back(rows_);
      const int64_t more = selection_.metadata->RowGroup(group)->num_rows();
      rows_ += more;
      if (more < 0 || Origins::NumberOf(rows_) != rows_)
        return absl::DataLossError("a row group has an impossible size");
    }
    selection_.rows_before_groups = description_.rows_before_streams;
    // Some writers leave the total at 0.
    if (std::cmp_less(rows_, selection_.metadata->num_rows()))
      return absl::DataLossError("its row groups lack some of its rows");
    return NameColumns(narrow);
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    arrow::FieldVector fields;
    std::set<const parquet::schema::Node*> roots;
    const parquet::SchemaDescriptor& columns = *selection_.metadata->schema();
    if (positions.empty() || positions.back() < fields_.size()) selection_.range.reset();
    if (selection_.range && selection_.range->size() != rows_) {
      return absl::DataLossError(absl::StrCat(
          "pandas kept the index ", Quoted(description_.names.back()),
          " only as a range, which does not fit "
          "the rows of this file; save the frame after reset_index(), or leave that column out"));
    }
    for (const size_t position : positions.first(positions.size() - (selection_.range ? 1 : 0))) {
      fields.push_back(schema_->field(fields_[position]));
      roots.insert(columns.group_node()->field(fields_[position]).get());
    }
    for (int leaf = 0; leaf < columns.num_columns(); ++leaf) {
      if (roots.contains(columns.GetColumnRoot(leaf))) selection_.leaves.push_back(leaf);
    }
    selection_.group_files =
        std::make_unique<GroupFiles>(selection_.bytes, selection_.metadata, selection_.leaves);
    if (selection_.range) fields.push_back(arrow::field(description_.names.back(), arrow::int64()));
    Owned<table::ArrowSchema> exported;
    CURVESUM_RETURN_IF_ERROR(StatusOf(
        arrow::ExportSchema(arrow::Schema(fields, selection_.metadata->key_value_metadata()),
                            reinterpret_cast<::ArrowSchema*>(exported.get()))));
    exact_->Annotate(*exported.get(), selection_.leaves);
    return exported;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t stream, const ReadOptions& options) override {
    return OpenRowGroup(selection_, static_cast<int>(stream), options);
  }

 private:
  absl::Status NameColumns(bool narrow) {
    const auto& footer = selection_.metadata->key_value_metadata();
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
      selection_.range = level.range;
      range_name = *name;
    }
    for (int i = 0; i < schema_->num_fields(); ++i) {
      if (left_out.contains(schema_->field(i)->name())) continue;
      description_.names.push_back(schema_->field(i)->name());
      fields_.push_back(i);
    }
    if (selection_.range) description_.names.push_back(range_name);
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
    CURVESUM_ASSIGN_OR_RETURN(const auto reader, selection_.NewReader(kMostBatchRows));
    // The library numbers a row group's columns by their fields.
    for (int group = 0; group < selection_.metadata->num_row_groups(); ++group) {
      std::shared_ptr<arrow::ChunkedArray> own;
      std::shared_ptr<arrow::ChunkedArray> index;
      CURVESUM_RETURN_IF_ERROR(StatusOf(reader->RowGroup(group)->Column(column)->Read(&own)));
      if (level.range) {
        CURVESUM_ASSIGN_OR_RETURN(
            const auto values,
            ValueOf(level.range->Values(description_.rows_before_streams[group], own->length())));
        index = std::make_shared<arrow::ChunkedArray>(values);
      } else {
        CURVESUM_RETURN_IF_ERROR(StatusOf(
            reader->RowGroup(group)->Column(schema_->GetFieldIndex(level.field))->Read(&index)));
      }
      if (!own->Equals(*index)) return false;
    }
    return true;
  }

  ParquetSelection selection_;
  std::optional<ExactSchema> exact_;
  std::shared_ptr<arrow::Schema> schema_;
  uint64_t rows_ = 0;
  std::vector<int> fields_;  // Of schema_, for each name but that of the range.
};

absl::StatusOr<std::unique_ptr<TypedTable>> Open(std::shared_ptr<RandomAccess> bytes, bool narrow) {
  auto table = std::make_unique<ParquetTable>(std::move(bytes));
  const absl::Status status = Guarded([&] { return table->Start(narrow); });
  if (absl::IsResourceExhausted(status)) return status;
  CURVESUM_RETURN_IF_ERROR(
      At("cannot read the Parquet footer, so the file is cut short or damaged", status));
  return table;
}

constexpr ParquetPlugin kPlugin = {Open, NewParquetRewriter};

}  // namespace

extern "C" const ParquetPlugin* const curvesum_plugin = &kPlugin;

}  // namespace curvesum::input
