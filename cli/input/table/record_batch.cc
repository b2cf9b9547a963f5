#include "curvesum/cli/input/table/record_batch.h"

#include <cstring>

#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/table/row_reader.h"
#include "curvesum/hash/internal/spelling.h"
#include "curvesum/hash/internal/typed_field.h"

namespace curvesum::cli {
namespace {

constexpr size_t kBatchBytes = size_t{256} << 10;

// A copy of fixed size needs no call, and no branch on a length that changes from row to row.
char* WriteText(const internal::FieldWriter& field, std::string_view cell, char* out) {
  out = field.WriteHead(cell.size(), out);
  if (cell.size() <= Buffer::kSlack) {
    std::memcpy(out, cell.data(), Buffer::kSlack);
  } else {
    std::memcpy(out, cell.data(), cell.size());
  }
  return out + cell.size();
}

absl::Status NotOfType(const Column& column, std::string_view cell) {
  return absl::InvalidArgumentError(absl::StrCat(
      "column '", column.field.name(), "': ", internal::NotOfType(column.type, cell).message(),
      "; check --type, or if this stands for NULL, pass ",
      cell.empty() ? "--empty-as-null" : "it as --null"));
}

}  // namespace

RecordBatch::RecordBatch(std::span<const Column> columns, bool empty_as_null,
                         const ElementSink& sink, Counts& counts)
    : columns_(columns), empty_as_null_(empty_as_null), sink_(sink), counts_(counts) {
  counts.nulls.resize(columns.size());
  for (const Column& column : columns) {
    room_beyond_cells_ +=
        column.field.room() + (column.type == ValueType::kText ? 0 : internal::kRespellingRoom);
  }
}

absl::Status RecordBatch::Add(std::span<const std::string_view> cells, size_t bytes) {
  const size_t room = bytes + room_beyond_cells_;
  if (count_ == kBatchElements || used_ + room > bytes_.capacity()) {
    Flush().IgnoreError();  // It is kept for the last call.
    if (!bytes_.Reserve(kBatchBytes + room)) return absl::ResourceExhaustedError("out of memory");
  }

  char* const start = bytes_.data() + used_;
  char* out = start;
  uint64_t* nulls = counts_.nulls.data();
  const bool empty_as_null = empty_as_null_;
  for (const Column& column : columns_) {
    const std::string_view cell = cells[column.cell];
    if (cell.empty() && (empty_as_null || IsNull(cell))) {
      out = column.field.WriteNull(out);
      ++*nulls;
    } else if (column.type == ValueType::kText) {
      out = WriteText(column.field, cell, out);
    } else {
      const auto [end, null] = WriteTyped(column.field, column.type, cell, empty_as_null, out);
      if (end == nullptr) return NotOfType(column, cell);
      out = end;
      *nulls += null ? 1 : 0;
    }
    ++nulls;
  }
  records_[count_++] = {start, out};
  used_ += out - start;
  return absl::OkStatus();
}

const absl::Status& RecordBatch::Flush() {
  if (sink_status_.ok() && count_ > 0) sink_status_ = sink_(std::span(records_).first(count_));
  counts_.elements += count_;
  count_ = 0;
  used_ = 0;
  return sink_status_;
}

}  // namespace curvesum::cli
