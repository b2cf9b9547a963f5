#include "curvesum/table/arrow/cell_speller.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/record/spelling.h"

namespace curvesum::table {

absl::StatusOr<Cell> ArrowCellSpeller::Spell(const ArrowCells& cells, int64_t row) {
  const int64_t slot = cells.SlotOf(row);
  if (slot == ArrowCells::kNull) return Cell();
  if (slot < 0 || !cells.type().is_nested()) {
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view spelling, SpellFlat(cells, slot));
    return Cell(spelling);
  }
  record::JsonWriter json(nested_);
  CURVESUM_RETURN_IF_ERROR(WriteNested(cells, slot, json));
  return Cell(json.spelling());
}

absl::StatusOr<std::string_view> ArrowCellSpeller::SpellFlat(const ArrowCells& cells,
                                                             int64_t slot) {
  Cell spelling;
  if (slot >= 0 && cells.type().holds_bytes()) {
    spelling = cells.Bytes(slot);
    if (spelling && cells.type().value_type == ValueType::kJson) {
      if (const Cell json = record::Respelled(ValueType::kJson, *spelling, flat_)) return *json;
      return record::NotOfType(ValueType::kJson, *spelling);
    }
  } else if (slot >= 0) {
    flat_.resize(std::max(flat_.size(), ArrowCells::kRoom));
    if (const char* end = cells.Spell(slot, flat_.data())) spelling = {flat_.data(), end};
  }
  if (!spelling) return absl::InvalidArgumentError(cells.Problem(slot));
  return *spelling;
}

absl::Status ArrowCellSpeller::Write(const ArrowCells& cells, int64_t row,
                                     record::JsonWriter& json) {
  const int64_t slot = cells.SlotOf(row);
  if (slot >= 0 && cells.type().is_nested()) return WriteNested(cells, slot, json);
  if (slot == ArrowCells::kNull) {
    json.Null();
  } else {
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view spelling, SpellFlat(cells, slot));
    if (cells.type().value_type == ValueType::kJson) {
      if (spelling == "null") {
        return absl::InvalidArgumentError(
            "a nested JSON value is null, which would match NULL: cast it to a string");
      }
      if (json.size() > record::kMaxRowBytes) return record::SpelledRowTooLong();
    }
    json.Value(cells.type().value_type, spelling);
  }
  return absl::OkStatus();
}

absl::Status ArrowCellSpeller::WriteEntry(const ArrowCells& entries, int64_t row,
                                          record::JsonWriter& json) {
  const int64_t slot = entries.SlotOf(row);
  Cell key;
  ArrowCellSpeller of_nested_key;  // This one is in the middle of its own JSON.
  if (slot >= 0) {
    const ArrowCells& keys = entries.children()[0];
    CURVESUM_ASSIGN_OR_RETURN(key,
                              (keys.type().is_nested() ? of_nested_key : *this).Spell(keys, slot));
  }
  if (!key) return absl::InvalidArgumentError("a map has a key that is null");
  json.Name(*key);
  return Write(entries.children()[1], slot, json);
}

absl::Status ArrowCellSpeller::WriteNested(const ArrowCells& cells, int64_t slot,
                                           record::JsonWriter& json) {
  const Storage storage = cells.type().storage;
  if (storage == Storage::kStruct) {
    json.BeginObject();
    for (const auto& [child, name] : cells.type().sorted_members) {
      json.SortedName(name);
      const ArrowCells& member = cells.children()[child];
      if (member.WriteUsualItems(slot, slot + 1, json) == slot)
        CURVESUM_RETURN_IF_ERROR(Write(member, slot, json));
    }
  } else {
    const std::optional<std::pair<int64_t, int64_t>> items = cells.Items(slot);
    if (!items) return absl::InvalidArgumentError(cells.Problem(slot));
    const bool map = storage == Storage::kMap;
    map ? json.BeginObject() : json.BeginArray();
    const ArrowCells& child = cells.children()[0];
    const auto [first, stop] = *items;
    for (int64_t row = first; (row = child.WriteUsualItems(row, stop, json)) < stop; ++row) {
      CURVESUM_RETURN_IF_ERROR(map ? WriteEntry(child, row, json) : Write(child, row, json));
    }
  }
  json.End();
  return absl::OkStatus();
}

}  // namespace curvesum::table
