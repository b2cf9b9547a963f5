#include "curvesum/python/native/arrow_hashers.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "curvesum/hash/internal/spelling.h"
#include "curvesum/hash/internal/typed_field.h"
#include "curvesum/python/native/arrow_column.h"

namespace curvesum::python {
namespace {

using Field = RowHasher::Field;

// The elements given to Multiset::AddAll at a time.
constexpr size_t kBlock = 1024;

absl::Status CheckBounds(const Slice& slice) {
  if (slice.start < 0 || slice.start > slice.stop || slice.stop > slice.array.length) {
    return absl::InvalidArgumentError("the slice lies outside the Arrow array");
  }
  return absl::OkStatus();
}

// Records that are written end to end, and hashed a block at a time while still in the cache.
class RecordBuffer {
 public:
  explicit RecordBuffer(Multiset& set) : set_(set) {}

  char* begin() { return bytes_.data(); }

  // Returns where `out` lies once there is room for `size` bytes after it.
  char* Reserve(char* out, size_t size) {
    const size_t used = out - begin();
    if (size > bytes_.size() - used) bytes_.resize(std::max(used + size, 2 * bytes_.size()));
    return begin() + used;
  }

  // Returns where the next record starts.
  char* EndRecord(char* out) {
    const size_t used = out - begin();
    ends_[count_++] = used;
    if (count_ < kBlock && used < kFullBytes) return out;
    Flush();
    return begin();
  }

  void Flush() {
    std::array<std::string_view, kBlock> records;
    for (size_t i = 0, start = 0; i < count_; start = ends_[i++]) {
      records[i] = {begin() + start, ends_[i] - start};
    }
    set_.AddAll(std::span(records).first(count_));
    count_ = 0;
  }

 private:
  static constexpr size_t kFullBytes = 1 << 20;

  Multiset& set_;
  std::vector<char> bytes_ = std::vector<char>(4096);
  std::array<size_t, kBlock> ends_ = {};
  size_t count_ = 0;
};

// Writes a field at `out`, which may move. Returns its end, or null if the cell is bad.
char* WriteCell(const Field& field, const Column& column, int64_t row, bool empty_as_null,
                RecordBuffer& buffer, char* out) {
  const internal::FieldWriter& writer = field.writer;
  const int64_t slot = column.SlotOf(row);
  if (slot == Column::kBadIndex) return nullptr;
  if (slot == Column::kNull) return writer.WriteNull(buffer.Reserve(out, writer.room()));
  if (!column.type().holds_bytes()) {
    return writer.WriteSpelled([&](char* at) { return column.Spell(slot, at); },
                               buffer.Reserve(out, writer.room() + Column::kRoom));
  }
  const std::optional<std::string_view> bytes = column.Bytes(slot);
  if (!bytes) return nullptr;
  out = buffer.Reserve(out, writer.room() + bytes->size() + internal::kRespellingRoom);
  if (empty_as_null && bytes->empty()) return writer.WriteNull(out);
  if (field.read_as == ValueType::kText) return writer.Write(*bytes, out);
  return internal::WriteTyped(writer, field.read_as, *bytes, empty_as_null, out).end;
}

std::string WhyBad(const Field& field, const Column& column, int64_t row) {
  const int64_t slot = column.SlotOf(row);
  if (slot >= 0 && column.type().holds_bytes()) {
    if (const std::optional<std::string_view> text = column.Bytes(slot)) {
      return std::string(internal::NotOfType(field.read_as, *text).message());
    }
  }
  return column.Problem(slot);
}

absl::StatusOr<Field> MakeField(const internal::FieldWriter& writer, const ChosenColumn& column,
                                const ArrowSchema& schema) {
  const std::optional<ArrowType> type = ArrowType::Of(schema);
  if (!type) {
    return absl::FailedPreconditionError(
        absl::StrCat("column '", column.name, "' has the type ", DescribeType(schema),
                     ", whose values have no agreed spelling: cast it to ", SuggestCast(schema),
                     ", or leave it out with exclude_columns"));
  }
  Field field = {writer, column.position, *type, ValueType::kText};
  if (!column.declared_type || column.declared_type == type->value_type) return field;
  if (type->value_type != ValueType::kText) {
    return absl::FailedPreconditionError(
        absl::StrCat("column '", column.name, "' has the type ", DescribeType(schema),
                     ", and only strings can be read as another type: cast it instead"));
  }
  field.read_as = *column.declared_type;
  return field;
}

}  // namespace

absl::StatusOr<ValueHasher> ValueHasher::Create(const ArrowSchema& schema) {
  const std::optional<ArrowType> type = ArrowType::Of(schema);
  // An array with no values often has the null type.
  if (type && (type->holds_bytes() || type->storage == Storage::kNull)) return ValueHasher(*type);
  if (std::string_view(schema.format) == "+s") {
    return absl::FailedPreconditionError(
        "expected elements, not a table: pass one of its columns, or use digest_table");
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "expected an array of strings or binary values, not of ", DescribeType(schema), ": cast it"));
}

absl::Status ValueHasher::Add(const Slice& slice, Multiset& set) const {
  if (absl::Status status = CheckBounds(slice); !status.ok()) return status;
  const absl::StatusOr<Column> viewed = Column::View(type_, slice.array, slice.stop);
  if (!viewed.ok()) return viewed.status();
  const Column column = *viewed;
  std::array<std::string_view, kBlock> values;
  for (int64_t row = slice.start; row < slice.stop;) {
    const auto block = std::span(values).first(std::min<size_t>(kBlock, slice.stop - row));
    for (std::string_view& value : block) {
      const int64_t slot = column.SlotOf(row);
      const std::optional<std::string_view> bytes = slot >= 0 ? column.Bytes(slot) : std::nullopt;
      if (!bytes) {
        return absl::InvalidArgumentError(absl::StrCat(
            "at index ", slice.rows_before + row, ": ",
            slot == Column::kNull ? "a null is no element: drop or fill the nulls first"
                                  : column.Problem(slot)));
      }
      value = *bytes;
      ++row;
    }
    set.AddAll(block);
  }
  return absl::OkStatus();
}

absl::StatusOr<RowHasher> RowHasher::Create(const ArrowSchema& schema,
                                            std::span<const ChosenColumn> columns,
                                            bool empty_as_null) {
  std::vector<std::string> names;
  for (const ChosenColumn& column : columns) {
    if (column.position >= static_cast<size_t>(schema.n_children)) {
      return absl::InvalidArgumentError(absl::StrCat("there is no column '", column.name, "'"));
    }
    names.push_back(column.name);
  }
  const absl::StatusOr<std::vector<internal::FieldWriter>> writers = internal::LayOutRecord(names);
  if (!writers.ok()) return writers.status();
  RowHasher hasher;
  hasher.schema_columns_ = schema.n_children;
  hasher.empty_as_null_ = empty_as_null;
  for (const internal::FieldWriter& writer : *writers) {
    const ChosenColumn& column = columns[writer.column()];
    absl::StatusOr<Field> field = MakeField(writer, column, *schema.children[column.position]);
    if (!field.ok()) return field.status();
    hasher.fields_.push_back(*std::move(field));
  }
  return hasher;
}

absl::Status RowHasher::Add(const Slice& slice, Multiset& set) const {
  const ArrowArray& table = slice.array;
  if (absl::Status status = CheckBounds(slice); !status.ok()) return status;
  if (table.n_children != schema_columns_ || table.n_buffers != 1 || table.offset < 0) {
    return absl::InvalidArgumentError("an Arrow batch does not match the schema of its stream");
  }
  // A struct's offset applies to its children, on top of their own.
  const int64_t start = table.offset + slice.start;
  const int64_t stop = table.offset + slice.stop;
  const int64_t first_index = slice.rows_before - table.offset;

  std::vector<Column> columns;
  columns.reserve(fields_.size());
  for (const Field& field : fields_) {
    const absl::StatusOr<Column> column =
        Column::View(field.type, *table.children[field.position], stop);
    if (!column.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("column '", field.writer.name(), "': ", column.status().message()));
    }
    columns.push_back(*column);
  }

  const Validity rows(table);
  RecordBuffer buffer(set);
  char* out = buffer.begin();
  for (int64_t row = start; row < stop; ++row) {
    if (!rows[row]) {
      return absl::InvalidArgumentError(absl::StrCat(
          "at index ", first_index + row, ": the whole row is null, which no record can say"));
    }
    const Column* column = columns.data();
    for (const Field& field : fields_) {
      out = WriteCell(field, *column, row, empty_as_null_, buffer, out);
      if (out == nullptr) {
        return absl::InvalidArgumentError(absl::StrCat("column '", field.writer.name(),
                                                       "', at index ", first_index + row, ": ",
                                                       WhyBad(field, *column, row)));
      }
      ++column;
    }
    out = buffer.EndRecord(out);
  }
  buffer.Flush();
  return absl::OkStatus();
}

}  // namespace curvesum::python
