#include "curvesum/input/engines/mysql/statement.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/record/clock.h"
#include "curvesum/record/spelling.h"

namespace curvesum::input {
namespace {

constexpr unsigned kBinaryCharset = 63;
constexpr int kVectorType = 242;
constexpr size_t kFirstRoom = 256;

// MariaDB keeps JSON and UUIDs as text, and says so beside the type.
bool HasAttribute(const MYSQL_FIELD& field, mariadb_field_attr_t attribute,
                  std::string_view value) {
  MARIADB_CONST_STRING found = {};
  return mariadb_field_attr(&found, &field, attribute) == 0 &&
         std::string_view(found.str, found.length) == value;
}

ValueType TypeOfBytes(const MYSQL_FIELD& field) {
  if (field.type == MYSQL_TYPE_NEWDECIMAL || field.type == MYSQL_TYPE_DECIMAL)
    return ValueType::kNumber;
  if (field.type == MYSQL_TYPE_JSON || HasAttribute(field, MARIADB_FIELD_ATTR_FORMAT_NAME, "json"))
    return ValueType::kJson;
  if (HasAttribute(field, MARIADB_FIELD_ATTR_DATA_TYPE_NAME, "uuid")) return ValueType::kUuid;
  if (field.charsetnr == kBinaryCharset) return ValueType::kHex;
  return field.type == MYSQL_TYPE_STRING && (field.flags & (ENUM_FLAG | SET_FLAG)) == 0
             ? ValueType::kChar
             : ValueType::kText;
}

// As MySQL prints it, which is also the spelling unless it is no day of the calendar.
char* WriteDateTime(const MYSQL_TIME& time, bool with_time, char* out) {
  out =
      record::WriteTwoDigits('-', time.month % 100, record::WriteDigits<4>(time.year % 10000, out));
  out = record::WriteTwoDigits('-', time.day % 100, out);
  if (!with_time) return out;
  std::array<char, 10> room = {};
  out = record::WriteTwoDigits(' ', time.hour % 100, out);
  return record::WriteAfterHours((60 * time.minute + time.second) % 3600,
                                 record::FractionOf(time.second_part % 1'000'000 * 1000, room),
                                 out);
}

char* SpellTime(const MYSQL_TIME& time, char* out) {
  const int64_t seconds = (int64_t{time.hour} * 60 + time.minute) * 60 + time.second;
  const auto nanoseconds = static_cast<uint32_t>(time.second_part % 1'000'000 * 1000);
  if (time.neg != 0 && (seconds != 0 || nanoseconds != 0)) *out++ = '-';
  return record::SpellInterval(0, seconds, nanoseconds, out);
}

}  // namespace

absl::StatusOr<std::unique_ptr<MysqlStatement>> MysqlStatement::Prepare(MysqlConnection connection,
                                                                        const std::string& sql) {
  std::unique_ptr<MysqlStatement> self(new MysqlStatement(std::move(connection)));
  if (self->statement_ == nullptr) return OutOfMemory();
  if (mysql_stmt_prepare(self->statement_, sql.data(), sql.size()) != 0) return self->Failure();
  const std::span fields(mariadb_stmt_fetch_fields(self->statement_),
                         mysql_stmt_field_count(self->statement_));
  self->slots_.resize(fields.size());
  self->binds_.resize(fields.size());
  // The library would crash on its values.
  self->has_vector_ = std::ranges::any_of(
      fields, [](const MYSQL_FIELD& field) { return static_cast<int>(field.type) == kVectorType; });
  for (size_t i = 0; i < fields.size(); ++i)
    self->Describe(fields[i], self->slots_[i], self->binds_[i]);
  return self;
}

MysqlStatement::~MysqlStatement() {
  if (reading_) mariadb_cancel(connection_.get());
  if (statement_ != nullptr) mysql_stmt_close(statement_);
}

// An error among the rows is noted on the connection, and not on the statement.
absl::Status MysqlStatement::Failure() const {
  if (mysql_stmt_errno(statement_) != 0)
    return MysqlFailure(mysql_stmt_errno(statement_), mysql_stmt_error(statement_));
  return MysqlFailure(mysql_errno(connection_.get()), mysql_error(connection_.get()));
}

void MysqlStatement::Describe(const MYSQL_FIELD& field, Slot& slot, MYSQL_BIND& bind) {
  using Form = table::OwnType::Form;
  table::OwnType type = {ValueType::kNumber};
  const auto use = [&](enum_field_types as, auto& value) {
    bind.buffer_type = as;
    bind.buffer = &value;
    bind.buffer_length = sizeof value;
  };
  const auto use_bytes = [&] {
    slot.bytes.resize(kFirstRoom);
    use(MYSQL_TYPE_BLOB, slot.bytes.front());
    bind.buffer_length = slot.bytes.size();
  };
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      type.integer = true;
      use(MYSQL_TYPE_LONGLONG, slot.integer);
      bind.is_unsigned = static_cast<my_bool>((field.flags & UNSIGNED_FLAG) != 0);
      break;
    case MYSQL_TYPE_BIT:
      type.integer = true;
      type.form = Form::kBits;
      slot.holds_bits = true;
      use_bytes();
      break;
    case MYSQL_TYPE_FLOAT:
      type.float_bits = 32;
      use(MYSQL_TYPE_FLOAT, slot.single);
      break;
    case MYSQL_TYPE_DOUBLE:
      type.float_bits = 64;
      use(MYSQL_TYPE_DOUBLE, slot.real);
      break;
    case MYSQL_TYPE_DATE:
      type.type = ValueType::kDate;
      use(MYSQL_TYPE_DATE, slot.time);
      break;
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP:
      type.type = ValueType::kTimestamp;
      if (field.type == MYSQL_TYPE_TIMESTAMP) type.form = Form::kInstant;
      use(MYSQL_TYPE_DATETIME, slot.time);
      break;
    case MYSQL_TYPE_TIME:
      type.type = ValueType::kTime;
      use(MYSQL_TYPE_TIME, slot.time);
      break;
    default:
      type.type = TypeOfBytes(field);
      type.integer = type.type == ValueType::kNumber && field.decimals == 0;
      if (type.type == ValueType::kText && (field.flags & SET_FLAG) != 0) type.form = Form::kSet;
      if (field.type == MYSQL_TYPE_GEOMETRY) type.form = Form::kGeometry;
      use_bytes();
  }
  if (type.type == ValueType::kNumber && (field.flags & ZEROFILL_FLAG) != 0)
    type.form = Form::kZeroFilled;
  if (type.form == Form::kBits || type.form == Form::kZeroFilled)
    type.size = static_cast<uint8_t>(field.length);
  bind.length = &slot.length;
  bind.is_null = &slot.null;
  columns_.push_back({std::string(field.name, field.name_length), type, field.charsetnr});
}

absl::Status MysqlStatement::Execute() {
  if (mysql_stmt_param_count(statement_) != 0)
    return absl::InvalidArgumentError("the query has a ? with no value");
  if (has_vector_)
    return absl::InvalidArgumentError(
        "a VECTOR cannot be read as it is; select CAST(column AS BINARY)");
  if (mysql_stmt_execute(statement_) != 0) return Failure();
  reading_ = true;
  if (mysql_stmt_field_count(statement_) != binds_.size())
    return absl::DataLossError("its columns changed while it was read");
  return mysql_stmt_bind_result(statement_, binds_.data()) == 0 ? absl::OkStatus() : Failure();
}

absl::StatusOr<bool> MysqlStatement::Fetch() {
  if (!reading_) return false;
  const int code = mysql_stmt_fetch(statement_);
  reading_ = code == 0 || code == MYSQL_DATA_TRUNCATED;
  if (code == MYSQL_NO_DATA) return false;
  if (!reading_) return Failure();
  if (code == MYSQL_DATA_TRUNCATED) CURVESUM_RETURN_IF_ERROR(FetchLongValues());
  return true;
}

absl::Status MysqlStatement::FetchLongValues() {
  bool any = false;
  for (unsigned i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[i];
    if (binds_[i].buffer_type != MYSQL_TYPE_BLOB || slot.null != 0 ||
        slot.length <= slot.bytes.size())
      continue;
    any = true;
    slot.bytes.resize(slot.length + slot.length / 4);
    binds_[i].buffer = slot.bytes.data();
    binds_[i].buffer_length = slot.bytes.size();
    if (mysql_stmt_fetch_column(statement_, &binds_[i], i, 0) != 0) return Failure();
  }
  if (!any) return absl::DataLossError("a value does not fit the type that the server gave for it");
  return mysql_stmt_bind_result(statement_, binds_.data()) == 0 ? absl::OkStatus() : Failure();
}

void MysqlStatement::Spell(size_t position, size_t cell, table::SpelledRows& rows) const {
  const Slot& slot = slots_[position];
  const MYSQL_BIND& bind = binds_[position];
  if (slot.null != 0) return;
  switch (bind.buffer_type) {
    case MYSQL_TYPE_LONGLONG:
      return bind.is_unsigned != 0 ? rows.SetNumber(cell, slot.integer)
                                   : rows.SetNumber(cell, static_cast<int64_t>(slot.integer));
    case MYSQL_TYPE_FLOAT:
      return rows.SetNumber(cell, slot.single);
    case MYSQL_TYPE_DOUBLE:
      return rows.SetNumber(cell, slot.real);
    case MYSQL_TYPE_DATE:
    case MYSQL_TYPE_DATETIME:
      rows.Spell(cell, record::kSpellingRoom, [&](char* out) {
        return WriteDateTime(slot.time, bind.buffer_type == MYSQL_TYPE_DATETIME, out);
      });
      return;
    case MYSQL_TYPE_TIME:
      rows.Spell(cell, record::kSpellingRoom + 1,
                 [&](char* out) { return SpellTime(slot.time, out); });
      return;
    default:
      break;
  }
  const std::string_view bytes(slot.bytes.data(), slot.length);
  const ValueType type = columns_[position].type.type;
  if (!slot.holds_bits)
    return rows.RespellOrSet(cell, type == ValueType::kHex ? ValueType::kText : type, bytes);
  uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  rows.SetNumber(cell, number);
}

}  // namespace curvesum::input
