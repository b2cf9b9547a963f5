#include "curvesum/verify/repair/row_change.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "curvesum/base/bucket_store.h"
#include "curvesum/verify/repair/values.h"
#include "curvesum/verify/sql/dialect.h"

namespace curvesum::verify {
namespace {

struct ChangeHead {
  uint64_t rows;
  uint32_t table;
  std::array<uint32_t, 2> cells;
  RowChange::Kind kind;
  bool of_more;
};

struct CellHead {
  uint32_t spelling_size;
  uint32_t text_size;
  bool is_null;
  bool has_text;
  bool is_native;
  SqlValue::Storage storage;
};

}  // namespace

RowChange RowChange::Take(std::string_view& bytes) {
  const auto head = BucketStore::Take<ChangeHead>(bytes);
  RowChange change = {
      head.kind, head.table, head.rows, head.of_more, SqlRow(head.cells[0]), SqlRow(head.cells[1])};
  for (SqlRow* row : {&change.before, &change.after}) {
    for (SqlCell& cell : *row) {
      const auto own = BucketStore::Take<CellHead>(bytes);
      if (own.is_null) continue;
      cell = {std::string(BucketStore::TakeBytes(bytes, own.spelling_size)),
              {},
              own.is_native,
              own.storage};
      if (own.has_text) cell->text = BucketStore::TakeBytes(bytes, own.text_size);
    }
  }
  return change;
}

void RowChange::AppendTo(std::string& bytes) const {
  const auto size = [](const auto& items) { return static_cast<uint32_t>(items.size()); };
  BucketStore::Put(ChangeHead{rows, table, {size(before), size(after)}, kind, of_more}, bytes);
  for (const SqlRow* row : {&before, &after}) {
    for (const SqlCell& cell : *row) {
      if (!cell) {
        BucketStore::Put(CellHead{0, 0, true, false, false, {}}, bytes);
        continue;
      }
      const std::string_view text = cell->text ? std::string_view(*cell->text) : "";
      BucketStore::Put(CellHead{size(cell->spelling), size(text), false, cell->text.has_value(),
                                cell->is_native, cell->storage},
                       bytes);
      bytes.append(cell->spelling).append(text);
    }
  }
}

}  // namespace curvesum::verify
