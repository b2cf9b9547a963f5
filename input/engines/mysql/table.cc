#include "curvesum/input/engines/mysql/table.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/keyed_table.h"
#include "curvesum/table/spelled_rows.h"

namespace curvesum::input {
namespace {

// Where a selected column lies among those of the statement.
struct SelectedColumn {
  size_t value;
  std::optional<size_t> own_bytes = {};  // See OwnBytesOf.
};

// NULL if the text comes back from UTF-8 as it was, and otherwise its bytes. It is empty if the
// server could not tell, as when the text is longer than max_allowed_packet.
std::string OwnBytesOf(const std::string& name, std::string_view charset) {
  return absl::Substitute(
      "CASE CAST(CONVERT(CONVERT($0 USING utf8mb4) USING $1) AS BINARY) = CAST($0 AS BINARY) "
      "WHEN 1 THEN NULL WHEN 0 THEN CAST($0 AS BINARY) ELSE '' END",
      name, MysqlName(charset));
}

// Bytes that could pass for UTF-8, or for such bytes with this mark, get one byte FF before them.
std::string ApartFromText(std::string_view bytes) {
  const size_t start = bytes.find_first_not_of('\xff');
  const bool like_text = start != std::string_view::npos && IsUtf8(bytes.substr(start));
  return absl::StrCat(like_text ? "\xff" : "", bytes);
}

// The server cuts a value, or makes it NULL, with nothing but a warning. `converted` says that the
// statement has OwnBytesOf, which warns about each character that it finds.
absl::Status RefuseWarnings(MYSQL* mysql, bool converted) {
  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows count, RunOnMysql(mysql, "SHOW COUNT(*) WARNINGS"));
  if (!count.empty() && count[0][0] == "0") return absl::OkStatus();
  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows warnings,
                            RunOnMysql(mysql, "SHOW WARNINGS LIMIT 65535"));
  const auto refuse = [](std::string_view why) {
    return absl::DataLossError(
        absl::StrCat("the server warns that a value may not be whole: ", why,
                     "; correct the query or the server's setting, or leave the column out"));
  };
  for (const std::vector<std::string>& warning : warnings) {
    const std::string& code = warning[1];
    const bool deprecation = code == "1287" || code == "1681";
    const bool conversion = code == "1300" || code == "1977" || code == "3854";
    const bool division_by_zero = code == "1365";  // Whose value is NULL.
    if (!deprecation && !division_by_zero && !(converted && conversion)) return refuse(warning[2]);
  }
  const bool all_listed = !count.empty() && count[0][0] == absl::StrCat(warnings.size());
  return all_listed || converted ? absl::OkStatus()
                                 : refuse("there are more warnings than it lists");
}

class MysqlTable final : public KeyedTable {
 public:
  MysqlTable(std::shared_ptr<MysqlSession> session, MysqlReading reading, Description description)
      : session_(std::move(session)), reading_(std::move(reading)), statement_(reading_.query) {
    description_ = std::move(description);
    description_.engine = table::Engine::kMysql;
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    session_->WorkOn(reading_.subject, reading_.table);
    if (statement_ == nullptr) {
      CURVESUM_RETURN_IF_ERROR(Prepare(positions));
    } else {
      for (const size_t position : positions) selected_.push_back({position});
    }
    whole_ = statement_;
    std::vector<std::optional<table::OwnType>> types;
    types.reserve(selected_.size());
    for (const SelectedColumn& column : selected_)
      types.emplace_back(column.own_bytes ? table::OwnType{ValueType::kText}
                                          : statement_->columns()[column.value].type);
    return types;
  }

 private:
  bool has_key() const override { return !key_.empty(); }

  absl::Status Start(const std::optional<Range>& range, const std::string& condition) override {
    session_->WorkOn(reading_.subject, reading_.table);
    statement_ = whole_;
    is_range_ = range.has_value();
    if (range) {
      CURVESUM_ASSIGN_OR_RETURN(std::vector<std::string> conditions, ConditionsFor(*range));
      CURVESUM_ASSIGN_OR_RETURN(statement_, session_->Prepare(absl::StrCat(
                                                select_, reading_.sql.Where(std::move(conditions)),
                                                " LIMIT ", range->rows)));
    } else if (!condition.empty() && !select_.empty()) {
      CURVESUM_ASSIGN_OR_RETURN(statement_,
                                session_->Prepare(select_ + reading_.sql.Where({condition})));
    }
    return session_->Execute(statement_);
  }

  absl::StatusOr<bool> AddNextRow(table::SpelledRows& rows) override {
    CURVESUM_ASSIGN_OR_RETURN(const bool more, statement_->Fetch());
    if (more) {
      CURVESUM_RETURN_IF_ERROR(AddRow(rows));
    } else if (!is_range_) {  // The rows of a range are checked against the first ones.
      const auto converted = [](const SelectedColumn& each) { return each.own_bytes.has_value(); };
      CURVESUM_RETURN_IF_ERROR(
          RefuseWarnings(session_->handle(), std::ranges::any_of(selected_, converted)));
    }
    return more;
  }

  void PrintRow(table::SpelledRows& printed) override {
    for (size_t cell = 0; cell < selected_.size(); ++cell) {
      const size_t position = selected_[cell].value;
      if (statement_->columns()[position].type.type != ValueType::kJson &&
          !statement_->is_decimal(position))
        continue;
      if (const std::optional<std::string_view> text = statement_->Bytes(position))
        printed.Set(cell, *text);
    }
  }

  std::optional<Key> KeyOfRow() override {
    Key key;
    for (const size_t position : key_) {
      table::SpelledRows row(1);
      row.AddRow();
      statement_->Spell(position, 0, row);
      const std::string_view value = row[0].cells[0];
      const table::OwnType& type = statement_->columns()[position].type;
      if (type.float_bits != 0 || value.data() == nullptr) return std::nullopt;
      if (type.type == ValueType::kNumber) {
        key.emplace_back(value);
      } else {
        key.push_back(type.type == ValueType::kHex
                          ? absl::StrCat("X'", absl::BytesToHexString(value), "'")
                          : TextLiteral(value));
      }
    }
    return key;
  }

  absl::Status Pause() override { return session_->Pause(); }

  // The server finds no range for a comparison of rows, so it is written out.
  absl::StatusOr<std::vector<std::string>> ConditionsFor(const Range& range) {
    const std::vector<std::string>& names = description_.key;
    if (key_order_.empty()) {
      CURVESUM_ASSIGN_OR_RETURN(const MysqlRows keys,
                                session_->Run("SHOW KEYS FROM " + reading_.from));
      // The first index is the one that holds the rows.
      for (const std::vector<std::string>& row : keys) {
        const size_t place = std::ranges::find(names, row[4]) - names.begin();
        if (row[2] != keys[0][2] || place == names.size()) break;
        key_order_.push_back(place);
      }
      if (key_order_.empty()) return absl::InvalidArgumentError("it has no index on its key");
    }
    const auto compare = [&](const Key* key, std::string_view before_last, std::string_view last) {
      std::string sql;
      for (size_t i = key_order_.size(); key != nullptr && i-- > 0;) {
        const std::string name = MysqlName(names[key_order_[i]]);
        const std::string& value = (*key)[key_order_[i]];
        sql = sql.empty() ? absl::StrCat(name, last, value)
                          : absl::StrCat("(", name, before_last, value, " OR ", name, " = ", value,
                                         " AND ", sql, ")");
      }
      return sql;
    };
    return std::vector{compare(range.first, " > ", " >= "), compare(range.after, " < ", " < ")};
  }

  absl::Status Prepare(std::span<const size_t> positions) {
    std::vector<std::string> list;
    for (const size_t position : positions) {
      const MysqlColumn& column = reading_.columns[position];
      const std::string name = MysqlName(description_.names[position]);
      const std::string& value = reading_.sql.Value(position, name);
      selected_.push_back({list.size()});
      list.push_back(column.is_vector ? absl::StrCat("CAST(", value, " AS BINARY)") : value);
      if (value != name) absl::StrAppend(&list.back(), " AS ", name);
      if (column.converts_exactly()) continue;
      selected_.back().own_bytes = list.size();
      list.push_back(OwnBytesOf(value, column.charset));
    }
    // The catalogue also shows columns that the user may write, but not read.
    for (size_t i = 0; i < description_.key.size() && description_.hidden_columns.ok(); ++i)
      key_.push_back(PlaceIn(list, MysqlName(description_.key[i])));
    select_ = absl::StrCat("SELECT ", absl::StrJoin(list, ", "), " FROM ", reading_.from);
    // Another index that has every column would be no quicker, and has another order.
    const bool in_order =
        has_key() && !reading_.sql.filters() && positions.size() == description_.names.size();
    CURVESUM_ASSIGN_OR_RETURN(
        statement_, session_->Prepare(absl::StrCat(select_, in_order ? " USE INDEX ()" : "",
                                                   reading_.sql.Where())));
    return absl::OkStatus();
  }

  absl::Status AddRow(table::SpelledRows& rows) const {
    rows.AddRow();
    for (size_t cell = 0; cell < selected_.size(); ++cell) {
      const auto& [value, own_bytes] = selected_[cell];
      const std::optional<std::string_view> text =
          own_bytes ? statement_->Bytes(value) : std::nullopt;
      if (!text) {
        statement_->Spell(value, cell, rows);
        continue;
      }
      const std::optional<std::string_view> bytes = statement_->Bytes(*own_bytes);
      if (bytes == "") {
        return absl::DataLossError(absl::StrCat(
            "column ", Quoted(statement_->columns()[value].name),
            " has a value too long for the server to convert; raise its max_allowed_packet"));
      }
      rows.Set(cell, bytes ? std::string_view(ApartFromText(*bytes)) : *text);
    }
    return absl::OkStatus();
  }

  std::shared_ptr<MysqlSession> session_;
  MysqlReading reading_;
  std::string select_;                         // Without its conditions.
  std::shared_ptr<MysqlStatement> whole_;      // For all the rows.
  std::shared_ptr<MysqlStatement> statement_;  // That, or one for some of them.
  bool is_range_ = false;
  std::vector<SelectedColumn> selected_;
  std::vector<size_t> key_;        // Where the description's key lies in the statement.
  std::vector<size_t> key_order_;  // Places in that key, in the order of the index.
};

}  // namespace

std::unique_ptr<TypedTable> NewMysqlTable(std::shared_ptr<MysqlSession> session,
                                          MysqlReading reading,
                                          TypedTable::Description description) {
  return std::make_unique<MysqlTable>(std::move(session), std::move(reading),
                                      std::move(description));
}

}  // namespace curvesum::input
