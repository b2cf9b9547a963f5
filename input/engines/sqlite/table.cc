#include "curvesum/input/engines/sqlite/table.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/keyed_table.h"
#include "curvesum/input/engines/user_sql.h"
#include "curvesum/record/spelling.h"
#include "curvesum/table/spelled_rows.h"
#include "sqlite3.h"

namespace curvesum::input {
namespace {

using Statement = SqliteConnection::Statement;

// A declared type is any text. The rules at the end are those of SQLite's affinities.
std::optional<table::OwnType> TypeDeclaredAs(const char* declared) {
  using enum ValueType;
  const std::string upper = absl::AsciiStrToUpper(declared != nullptr ? declared : "");
  const std::string_view word = std::string_view(upper).substr(0, upper.find_first_of(" ("));
  const std::pair<std::string_view, ValueType> words[] = {
      {"BOOL", kBool},          {"BOOLEAN", kBool},        {"DATE", kDate},
      {"DATETIME", kTimestamp}, {"TIMESTAMP", kTimestamp}, {"TIMESTAMPTZ", kTimestamp},
      {"TIME", kTime},          {"INTERVAL", kInterval},   {"UUID", kUuid},
      {"JSON", kJson},          {"NUMERIC", kNumber},      {"DECIMAL", kNumber}};
  for (const auto& [name, type] : words) {
    if (word == name) return table::OwnType{type};
  }
  if (absl::StrContains(upper, "INT")) return table::OwnType{kNumber, true};
  const std::pair<std::string_view, ValueType> parts[] = {
      {"CHAR", kText},   {"CLOB", kText},   {"TEXT", kText},  {"BLOB", kHex},
      {"REAL", kNumber}, {"FLOA", kNumber}, {"DOUB", kNumber}};
  for (const auto& [part, type] : parts) {
    if (!absl::StrContains(upper, part)) continue;
    return type == kNumber ? table::OwnType{kNumber, false, 64} : table::OwnType{type};
  }
  return std::nullopt;
}

// In a file in UTF-16, SQLite joins half of a surrogate pair with whatever follows it.
bool ConvertsExactly(sqlite3_value* value) {
  if (sqlite3_value_type(value) != SQLITE_TEXT || sqlite3_value_encoding(value) == SQLITE_UTF8)
    return true;
  const auto* const units = static_cast<const char*>(sqlite3_value_text16(value));
  const size_t bytes = sqlite3_value_bytes16(value);
  bool after_high = false;
  for (size_t i = 0; i < bytes / 2; ++i) {
    char16_t unit = 0;
    std::memcpy(&unit, units + 2 * i, sizeof unit);
    if (after_high != (unit >> 10 == 0xdc00 >> 10)) return false;
    after_high = unit >> 10 == 0xd800 >> 10;
  }
  return !after_high && bytes % 2 == 0;
}

// Any column can hold any value. The declared type applies only to those that are of it.
void Spell(sqlite3_value* value, ValueType declared, size_t cell, table::SpelledRows& rows) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      if (const int64_t number = sqlite3_value_int64(value);
          declared == ValueType::kBool && (number == 0 || number == 1)) {
        rows.Set(cell, record::SpellBool(number == 1));
      } else {
        rows.SetNumber(cell, number);
      }
      break;
    case SQLITE_FLOAT:
      rows.SetNumber(cell, sqlite3_value_double(value));
      break;
    case SQLITE_TEXT:
      rows.RespellOrSet(cell,
                        declared == ValueType::kNumber || declared == ValueType::kHex
                            ? ValueType::kText
                            : declared,
                        BytesOf(value));
      break;
    case SQLITE_BLOB:
      if (const std::string_view bytes = BytesOf(value);
          declared == ValueType::kUuid && bytes.size() == record::kUuidBytes) {
        rows.Spell(cell, record::kSpellingRoom,
                   [&](char* out) { return record::SpellUuid(bytes.data(), out); });
      } else {
        rows.Set(cell, bytes);
      }
      break;
    default:
      break;
  }
}

std::optional<std::string> LiteralOf(sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_INTEGER) return absl::StrCat(sqlite3_value_int64(value));
  if (type == SQLITE_BLOB) return absl::StrCat("x'", absl::BytesToHexString(BytesOf(value)), "'");
  if (type != SQLITE_TEXT || absl::StrContains(BytesOf(value), '\0')) return std::nullopt;
  return QuotedName(BytesOf(value), "'");
}

class SqliteTable final : public KeyedTable {
 public:
  SqliteTable(std::shared_ptr<SqliteConnection> connection, SqliteReading reading,
              Description description)
      : connection_(std::move(connection)), reading_(std::move(reading)) {
    description_ = std::move(description);
    description_.engine = table::Engine::kSqlite;
  }

  absl::Status Describe(const InputOptions& options) {
    CURVESUM_ASSIGN_OR_RETURN(
        whole_, connection_->Prepare(reading_.from.empty() ? reading_.query
                                                           : "SELECT * FROM " + reading_.from));
    for (int i = 0; i < sqlite3_column_count(whole_.get()); ++i) {
      description_.names.emplace_back(sqlite3_column_name(whole_.get(), i));
      const char* const declared = sqlite3_column_decltype(whole_.get(), i);
      description_.native_types.emplace_back(declared != nullptr ? declared : "");
    }
    const auto check = [&](const std::string& sql) {
      CURVESUM_ASSIGN_OR_RETURN(const Statement statement, connection_->Prepare(sql));
      return sqlite3_bind_parameter_count(statement.get()) == 0
                 ? absl::OkStatus()
                 : absl::InvalidArgumentError("it has a parameter with no value");
    };
    CURVESUM_ASSIGN_OR_RETURN(sql_, UserSql::Of(options, reading_.from, description_.names, check));
    for (const auto& [position, expression] : sql_.expressions())
      description_.native_types[position].clear();
    return absl::OkStatus();
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    if (!reading_.from.empty()) CURVESUM_RETURN_IF_ERROR(Prepare(positions));
    std::vector<std::optional<table::OwnType>> types;
    for (const size_t position : positions) {
      const int column = static_cast<int>(reading_.from.empty() ? position : types.size());
      const auto& type =
          types.emplace_back(TypeDeclaredAs(sqlite3_column_decltype(whole_.get(), column)));
      selection_.emplace_back(column, type ? type->type : ValueType::kText);
    }
    return types;
  }

  void KeepOffsets(size_t cell) override {
    if (selection_[cell].second == ValueType::kTimestamp)
      selection_[cell].second = ValueType::kText;
  }

 private:
  bool has_key() const override { return !key_.empty(); }

  absl::Status Start(const std::optional<Range>& range, const std::string& condition) override {
    sqlite3_reset(statement_ = whole_.get());
    if (!range && (condition.empty() || select_.empty())) return absl::OkStatus();
    const auto compare = [&](const Key* key, std::string_view comparison) {
      return key == nullptr ? ""
                            : absl::StrCat("(", absl::StrJoin(key_names_, ", "), ")", comparison,
                                           "(", absl::StrJoin(*key, ", "), ")");
    };
    const std::string rest =
        range ? absl::StrCat(
                    sql_.Where({compare(range->first, " >= "), compare(range->after, " < ")}),
                    " LIMIT ", range->rows)
              : sql_.Where({condition});
    CURVESUM_ASSIGN_OR_RETURN(of_some_, connection_->Prepare(select_ + rest));
    statement_ = of_some_.get();
    return absl::OkStatus();
  }

  absl::StatusOr<bool> AddNextRow(table::SpelledRows& rows) override {
    CURVESUM_ASSIGN_OR_RETURN(const bool more, connection_->Step(statement_));
    if (!more) return false;
    rows.AddRow();
    for (size_t i = 0; i < selection_.size(); ++i) {
      const auto [column, declared] = selection_[i];
      sqlite3_value* const value = sqlite3_column_value(statement_, column);
      if (!ConvertsExactly(value)) {
        return absl::DataLossError(
            absl::StrCat("column ", Quoted(sqlite3_column_name(statement_, column)),
                         " has half of a surrogate pair, which UTF-8 cannot hold; read it with "
                         "--query and CAST(column AS BLOB)"));
      }
      Spell(value, declared, i, rows);
    }
    return true;
  }

  // The first letter of the value's storage class, and then the value, unless it is a float.
  void PrintRow(table::SpelledRows& printed) override {
    for (size_t i = 0; i < selection_.size(); ++i) {
      sqlite3_value* const value = sqlite3_column_value(statement_, selection_[i].first);
      const int type = sqlite3_value_type(value);
      if (type == SQLITE_NULL) continue;
      const std::string_view bytes =
          type == SQLITE_TEXT || type == SQLITE_BLOB ? BytesOf(value) : "";
      printed.Spell(i, bytes.size() + record::kSpellingRoom + 1, [&](char* out) {
        *out++ = "irtb"[type - SQLITE_INTEGER];
        return type == SQLITE_INTEGER
                   ? record::SpellInteger(int64_t{sqlite3_value_int64(value)}, out)
                   : out + bytes.copy(out, bytes.size());
      });
    }
  }

  std::optional<Key> KeyOfRow() override {
    Key key;
    for (const int column : key_) {
      std::optional<std::string> literal = LiteralOf(sqlite3_column_value(statement_, column));
      if (!literal) return std::nullopt;
      key.push_back(*std::move(literal));
    }
    return key;
  }

  absl::Status Prepare(std::span<const size_t> positions) {
    std::vector<std::string> list;
    for (const size_t position : positions) {
      const std::string name = QuotedName(description_.names[position]);
      list.push_back(sql_.Value(position, name));
      if (list.back() != name) absl::StrAppend(&list.back(), " AS ", name);
    }
    for (const std::string& name : NamesOfKey()) {
      key_names_.push_back(QuotedName(name));
      key_.push_back(static_cast<int>(PlaceIn(list, key_names_.back())));
    }
    select_ = absl::StrCat("SELECT ", absl::StrJoin(list, ", "), " FROM ", reading_.from);
    // Another index that has every column would have another order.
    const bool in_order = (reading_.by_rowid || reading_.by_key) && !sql_.filters();
    CURVESUM_ASSIGN_OR_RETURN(whole_, connection_->Prepare(absl::StrCat(
                                          select_, in_order ? " NOT INDEXED" : "", sql_.Where())));
    return absl::OkStatus();
  }

  // Of the one in whose order the rows are stored.
  std::vector<std::string> NamesOfKey() const {
    if (reading_.by_key) return description_.key;
    // A statement can have no more columns than a table.
    if (!reading_.by_rowid || std::cmp_greater_equal(description_.names.size(),
                                                     sqlite3_limit(sqlite3_db_handle(whole_.get()),
                                                                   SQLITE_LIMIT_COLUMN, -1)))
      return {};
    const std::string rowid = NameOfRowid(description_.names);
    return rowid.empty() ? std::vector<std::string>() : std::vector{rowid};
  }

  std::shared_ptr<SqliteConnection> connection_;
  SqliteReading reading_;
  UserSql sql_;
  std::string select_;                          // Without its conditions.
  Statement whole_{nullptr, sqlite3_finalize};  // For all the rows.
  Statement of_some_{nullptr, sqlite3_finalize};
  sqlite3_stmt* statement_ = nullptr;  // One of those.
  // The place of each wanted column in the statement, and its declared type.
  std::vector<std::pair<int, ValueType>> selection_;
  std::vector<std::string> key_names_;  // Quoted.
  std::vector<int> key_;                // Their places in the statement.
};

}  // namespace

std::string NameOfRowid(std::span<const std::string> columns) {
  for (const char* rowid : {"rowid", "_rowid_", "oid"}) {
    const auto hides_it = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(name, rowid);
    };
    if (std::ranges::none_of(columns, hides_it)) return rowid;
  }
  return "";
}

absl::StatusOr<std::unique_ptr<TypedTable>> OpenSqliteTable(
    std::shared_ptr<SqliteConnection> connection, SqliteReading reading,
    TypedTable::Description description, const InputOptions& options) {
  auto table = std::make_unique<SqliteTable>(std::move(connection), std::move(reading),
                                             std::move(description));
  CURVESUM_RETURN_IF_ERROR(table->Describe(options));
  return table;
}

}  // namespace curvesum::input
