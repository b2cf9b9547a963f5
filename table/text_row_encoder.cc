#include "curvesum/table/text_row_encoder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/buffer.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/record/json_parser.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"
#include "curvesum/record/typed_field.h"

namespace curvesum::table {
namespace {

static_assert(record::kShortBytes <= Buffer::kPadding);

// Hive writes an empty text as NULL, and a number such as a month often gets a leading zero.
absl::Status RequireTheFoldersValue(const RuledColumn& column, Cell cell, CellRule::Room& room) {
  const std::optional<std::string>& named = *column.required;
  if (named ? cell == *named : cell.value_or("").empty()) return absl::OkStatus();
  const ValueType type =
      column.own_type ? column.own_type->type : column.type.value_or(ValueType::kNumber);
  const Cell spelling = named && cell ? record::Respelled(type, *named, room[0]) : std::nullopt;
  if (spelling && spelling == record::Respelled(type, *cell, room[1])) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat("the file has ", cell ? Quoted(*cell) : "NULL", " but its folder's name has ",
                   named ? Quoted(*named) : "NULL",
                   ", and engines differ on which wins; correct one, or leave the column out"));
}

// Text and dates that the user gives a zone are read as timestamps.
absl::Status RequireTimes(ChosenColumn& column, const std::optional<OwnType>& own) {
  using enum ValueType;
  const ValueType declared = own ? own->type : kText;
  if (!column.type && (declared == kText || declared == kChar || declared == kDate))
    column.type = kTimestamp;
  const ValueType type = column.type.value_or(declared);
  if (type == kTimestamp || IsEpoch(type) || declared == kTimestamp || (own && own->is_nested()))
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("--time-zone names ", Quoted(column.field.name()),
                                                 ", which has the type ", record::NameOf(type),
                                                 ", and no timestamps"));
}

absl::Status BadCell(const ChosenColumn& column, std::string_view cell, const absl::Status& why) {
  if (!absl::IsInvalidArgument(why)) return At("column " + Quoted(column.field.name()), why);
  return absl::InvalidArgumentError(
      absl::StrCat("column ", Quoted(column.field.name()), ": ", why.message(), "; ",
                   column.type ? "check --type, or " : "", "if this stands for NULL, pass ",
                   cell.empty() ? "--empty-as-null" : "it as --null"));
}

}  // namespace

absl::StatusOr<std::vector<RuledColumn>> WithRules(
    std::span<const ChosenColumn> columns, std::span<const std::optional<OwnType>> own_types,
    const CellOptions& options) {
  std::vector<RuledColumn> ruled;
  for (ChosenColumn column : columns) {
    const std::optional<OwnType> own =
        column.position < own_types.size() ? own_types[column.position] : std::nullopt;
    if (column.zone_is_its_own) CURVESUM_RETURN_IF_ERROR(RequireTimes(column, own));
    CURVESUM_ASSIGN_OR_RETURN(CellRule rule, CellRule::For(column, own, options));
    RuledColumn& last = ruled.emplace_back(RuledColumn{std::move(column), own, {.own = own}, {}});
    (options.deferred ? last.deferred.emplace() : last.rule) = std::move(rule);
    if (!last.constant && !last.required) last.plain_type = last.rule.plain_type();
  }
  return ruled;
}

absl::StatusOr<char*> WriteByRule(const RuledColumn& column, Cell cell, CellRule::Room& room,
                                  RecordBuffer& records, char* out, uint64_t& nulls) {
  if (column.constant) cell = *column.constant;
  if (column.required) CURVESUM_RETURN_IF_ERROR(RequireTheFoldersValue(column, cell, room));
  if (cell && !column.rule.keeps_all()) {
    const size_t written = cell->size();
    CURVESUM_ASSIGN_OR_RETURN(cell, column.rule.Apply(*cell, room));
    if (cell && cell->size() > std::max(written, record::RoomLeftInRow(out - records.next())))
      return record::SpelledRowTooLong();
  }
  out = records.RoomAt(out, column.field.room() + cell.value_or("").size());
  nulls += cell ? 0 : 1;
  return cell ? column.field.Write(*cell, out) : column.field.WriteNull(out);
}

char* WriteJson(const record::FieldWriter& field, std::string_view json, std::string& room,
                RecordBuffer& records, char* out) {
  const Cell spelling = record::RespellJson(json, room, record::kMaxRowBytes);
  if (!spelling || spelling->size() > record::RoomLeftInRow(out - records.next())) return nullptr;
  return field.Write(*spelling, records.RoomAt(out, field.room() + spelling->size()));
}

TextRowEncoder::TextRowEncoder(std::span<const RuledColumn> columns, bool empty_as_null,
                               RecordBuffer& records)
    : columns_(columns), empty_as_null_(empty_as_null), records_(records) {
  for (const RuledColumn& column : columns) {
    room_beyond_cells_ +=
        column.field.room() + (column.plain_type == ValueType::kText ? 0 : record::kRespellingRoom);
    const ValueType type = column.plain_type.value_or(ValueType::kText);
    const Step::Kind kind = type == ValueType::kText ? Step::Kind::kText : Step::Kind::kTyped;
    steps_.push_back({.field = record::ShortFieldWriter(column.field),
                      .position = column.position,
                      .kind = column.plain_type ? kind : Step::Kind::kOther,
                      .type = type});
  }
}

std::vector<uint64_t> TextRowEncoder::nulls() const {
  std::vector<uint64_t> counts(steps_.size());
  std::ranges::transform(steps_, counts.begin(), &Step::nulls);
  return counts;
}

// Writes the fields from `step` up to `end`, or up to the first that is not usual, which it
// returns.
template <bool kEmptyAsNull>
inline TextRowEncoder::Step* TextRowEncoder::WriteUsual(Step* step, Step* end,
                                                        const std::string_view* row, char*& next) {
  char* out = next;
  for (; step != end; ++step) {
    const Step::Kind kind = step->kind;
    if (kind == Step::Kind::kOther) break;  // A constant has no cell.
    const std::string_view cell = row[step->position];
    const size_t null = (kEmptyAsNull ? cell.empty() : IsNull(cell)) ? 1 : 0;
    std::string_view value = record::Readable(cell);
    if (kind == Step::Kind::kTyped) {
      value = record::UsualSpelling(step->type, value);
      if (value.size() + null == 0) break;
    } else if (value.size() > record::kShortBytes) {
      break;
    }
    step->nulls += null;
    out = step->field.Write(value, null, out);
  }
  next = out;
  return step;
}

absl::Status TextRowEncoder::AddRows(std::span<const std::string_view> cells, size_t bytes,
                                     std::span<const uint64_t> marks, size_t& added) {
  const size_t room = bytes + room_beyond_cells_;
  const size_t width = marks.size() == 1 ? cells.size() : cells.size() / marks.size();
  Step* const first = steps_.data();
  Step* const end = first + steps_.size();
  const std::string_view* row = cells.data();
  for (const uint64_t& mark : marks) {
    char* out = records_.RoomAt(records_.next(), room);
    for (Step* step = first;; ++step) {
      step = empty_as_null_ ? WriteUsual<true>(step, end, row, out)
                            : WriteUsual<false>(step, end, row, out);
      if (step == end) [[likely]]
        break;
      const RuledColumn& column = columns_[step - first];
      const std::string_view cell = column.constant ? "-" : row[column.position];
      out = WriteOther(column, cell, room, out, step->nulls);
      if (out == nullptr) {
        added = &mark - marks.data();
        return BadCell(column, cell, fault_);
      }
    }
    records_.EndRecord(out, mark);
    row += width;
  }
  added = marks.size();
  return absl::OkStatus();
}

char* TextRowEncoder::WriteOther(const RuledColumn& column, std::string_view cell, size_t room,
                                 char* out, uint64_t& nulls) {
  if (column.plain_type == ValueType::kText) return column.field.Write(cell, out);
  if (column.plain_type == ValueType::kJson) {
    if (char* const end = WriteJson(column.field, cell, room_[0], records_, out))
      return records_.RoomAt(end, room);
  } else if (column.plain_type) {
    const auto [end, null] =
        record::WriteTyped(column.field, *column.plain_type, cell, empty_as_null_, out);
    nulls += null ? 1 : 0;
    if (end != nullptr) return end;
  }
  const absl::StatusOr<char*> written =
      WriteByRule(column, IsNull(cell) ? Cell() : cell, room_, records_, out, nulls);
  if (written.ok()) return records_.RoomAt(*written, room);
  fault_ = written.status();
  return nullptr;
}

}  // namespace curvesum::table
