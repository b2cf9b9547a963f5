#ifndef CURVESUM_TABLE_ARROW_ROW_WRITER_H_
#define CURVESUM_TABLE_ARROW_ROW_WRITER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/buffer.h"
#include "curvesum/base/status.h"
#include "curvesum/record/short_values.h"
#include "curvesum/record/typed_field.h"
#include "curvesum/table/arrow/cell_speller.h"
#include "curvesum/table/arrow/encoders.h"

namespace curvesum::table {

// Writes a field that has a plain type at `out`, which may move. A failure gives a null end.
inline record::WrittenField WriteCell(const ArrowRowEncoder::Field& field, const ArrowCells& cells,
                                      int64_t row, bool empty_as_null, std::string& room,
                                      RecordBuffer& records, char*& out) {
  const record::FieldWriter& writer = field.field;
  const int64_t slot = cells.SlotOf(row);
  if (slot == ArrowCells::kBadIndex) return {};
  if (slot == ArrowCells::kNull)
    return {writer.WriteNull(records.RoomAt(out, writer.room())), true};
  if (!cells.type().holds_bytes()) {
    out = records.RoomAt(out, writer.room() + ArrowCells::kRoom);
    return {writer.WriteSpelled([&](char* at) { return cells.Spell(slot, at); }, out), false};
  }
  const std::optional<std::string_view> bytes = cells.Bytes(slot);
  if (!bytes) return {};
  out = records.RoomAt(out, writer.room() + bytes->size() + record::kRespellingRoom);
  if (empty_as_null && bytes->empty()) return {writer.WriteNull(out), true};
  if (*field.plain_type == ValueType::kText) return {writer.Write(*bytes, out), false};
  if (*field.plain_type == ValueType::kJson)
    return {WriteJson(writer, *bytes, room, records, out), false};
  return record::WriteTyped(writer, *field.plain_type, *bytes, empty_as_null, out);
}

// Writes the records of one array. It spells the short cells of several rows first, by columns.
class RowWriter {
 public:
  using Field = ArrowRowEncoder::Field;

  RowWriter(std::span<const Field> fields, std::span<const ArrowCells> columns, bool empty_as_null,
            RecordBuffer& records, std::span<uint64_t> nulls)
      : fields_(fields),
        columns_(columns),
        empty_as_null_(empty_as_null),
        records_(records),
        nulls_(nulls),
        most_rows_(RowsAtOnce(fields.size())),
        cells_(most_rows_ * fields.size()) {
    if (!spellings_.Reserve(cells_.size() * record::kShortBytes + ArrowCells::kRoom))
      throw std::bad_alloc();
    for (const Field& field : fields) {
      row_room_ += field.field.room();
      short_writers_.emplace_back(field.field);
    }
  }

  // Makes some rows from `first` up to `stop` ready for Write, and returns how many.
  int64_t Prepare(int64_t first, int64_t stop) {
    const size_t count = std::min<size_t>(most_rows_, stop - first);
    char* room = spellings_.data();
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (!fields_[i].plain_type) continue;
      room = columns_[i].SpellShort(first, *fields_[i].plain_type, empty_as_null_,
                                    std::span(cells_).subspan(i * most_rows_, count), room);
    }
    first_ = first;
    return static_cast<int64_t>(count);
  }

  // Returns null, or the field whose cell has the fault().
  const Field* Write(int64_t row, uint64_t mark) {
    char* out = records_.RoomAt(records_.next(), row_room_);
    const size_t stride = most_rows_;
    const ShortCell* const cells = cells_.data() + (row - first_);
    uint64_t* const nulls = nulls_.data();
    size_t i = 0;
    for (const record::ShortFieldWriter& writer : short_writers_) {
      const ShortCell cell = cells[i * stride];
      if (cell.data != nullptr) [[likely]] {
        nulls[i] += cell.null;
        out = writer.Write({cell.data, cell.size}, cell.null, out);
      } else {
        out = WriteOther(i, row, out);
        if (out == nullptr) return &fields_[i];
      }
      ++i;
    }
    records_.EndRecord(out, mark);
    return nullptr;
  }

  const absl::Status& fault() const { return fault_; }

 private:
  // The cells fit in the first-level cache, unless that would leave too few rows to pay for turning
  // to each column. Then they fit in the second, and an odd number spreads them over its sets.
  static size_t RowsAtOnce(size_t width) {
    width = std::max<size_t>(width, 8);
    return width <= 16 ? 512 / width : std::min<size_t>(16'384 / width, 32) | 1;
  }

  // Leaves room for a row of short cells after it.
  __attribute__((noinline)) char* WriteOther(size_t i, int64_t row, char* out) {
    const Field& field = fields_[i];
    const auto [end, null] = field.plain_type ? WriteCell(field, columns_[i], row, empty_as_null_,
                                                          room_[0], records_, out)
                                              : record::WrittenField();
    if (end != nullptr) {
      nulls_[i] += null ? 1 : 0;
      return records_.RoomAt(end, row_room_);
    }
    const absl::StatusOr<char*> written = WriteAny(i, row, out);
    fault_ = written.status();
    return written.ok() ? records_.RoomAt(*written, row_room_) : nullptr;
  }

  // It is slower than WriteCell, and says why it fails.
  absl::StatusOr<char*> WriteAny(size_t i, int64_t row, char* out) {
    Cell cell;
    if (!fields_[i].constant) {
      CURVESUM_ASSIGN_OR_RETURN(cell, speller_.Spell(columns_[i], row));
      if (fields_[i].type.value_type == ValueType::kJson &&
          record::RoomLeftInRow(out - records_.next()) == 0)
        return record::SpelledRowTooLong();
    }
    return WriteByRule(fields_[i], cell, room_, records_, out, nulls_[i]);
  }

  std::span<const Field> fields_;
  std::span<const ArrowCells> columns_;
  bool empty_as_null_;
  RecordBuffer& records_;
  std::span<uint64_t> nulls_;
  size_t most_rows_;
  size_t row_room_ = 1;
  std::vector<record::ShortFieldWriter> short_writers_;
  std::vector<ShortCell> cells_;  // most_rows_ of each field
  Buffer spellings_;
  int64_t first_ = 0;
  ArrowCellSpeller speller_;
  CellRule::Room room_;
  absl::Status fault_;
};

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_ARROW_ROW_WRITER_H_
