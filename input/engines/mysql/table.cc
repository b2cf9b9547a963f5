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
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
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

class MysqlTable final : public TypedTable {
 public:
  MysqlTable(MysqlConnection connection, std::string from, std::vector<MysqlColumn> columns,
             Description description, std::unique_ptr<MysqlStatement> query)
      : connection_(std::move(connection)),
        from_(std::move(from)),
        columns_(std::move(columns)),
        statement_(std::move(query)) {
    description_ = std::move(description);
    description_.engine = table::Engine::kMysql;
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    if (statement_ == nullptr) {
      CURVESUM_RETURN_IF_ERROR(Prepare(positions));
    } else {
      for (const size_t position : positions) selected_.push_back({position});
    }
    std::vector<std::optional<table::OwnType>> types;
    types.reserve(selected_.size());
    for (const SelectedColumn& column : selected_)
      types.emplace_back(column.own_bytes ? table::OwnType{ValueType::kText}
                                          : statement_->columns()[column.value].type);
    return types;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t /*part*/) override {
    CURVESUM_RETURN_IF_ERROR(statement_->Execute());
    return std::make_unique<Rows>(*this);
  }

 private:
  class Rows final : public Cursor {
   public:
    explicit Rows(MysqlTable& table) : table_(table) {}

    absl::Status Fetch(Chunk& chunk) override {
      for (; more_ && chunk.spelled.memory() < Chunk::kBytes; ++chunk.rows) {
        CURVESUM_ASSIGN_OR_RETURN(more_, table_.statement_->Fetch());
        if (!more_)
          return RefuseWarnings(
              table_.connection_.get(),
              std::ranges::any_of(table_.selected_, [](const SelectedColumn& each) {
                return each.own_bytes.has_value();
              }));
        CURVESUM_RETURN_IF_ERROR(table_.AddRow(chunk.spelled));
      }
      return absl::OkStatus();
    }

   private:
    MysqlTable& table_;
    bool more_ = true;
  };

  absl::Status Prepare(std::span<const size_t> positions) {
    std::vector<std::string> list;
    for (const size_t position : positions) {
      const MysqlColumn& column = columns_[position];
      const std::string name = MysqlName(description_.names[position]);
      selected_.push_back({list.size()});
      list.push_back(column.is_vector ? absl::StrCat("CAST(", name, " AS BINARY)") : name);
      if (column.converts_exactly()) continue;
      selected_.back().own_bytes = list.size();
      list.push_back(OwnBytesOf(name, column.charset));
    }
    CURVESUM_ASSIGN_OR_RETURN(
        statement_,
        MysqlStatement::Prepare(
            connection_, absl::StrCat("SELECT ", absl::StrJoin(list, ", "), " FROM ", from_)));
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

  MysqlConnection connection_;
  std::string from_;
  std::vector<MysqlColumn> columns_;
  std::unique_ptr<MysqlStatement> statement_;
  std::vector<SelectedColumn> selected_;
};

}  // namespace

std::unique_ptr<TypedTable> NewMysqlTable(MysqlConnection connection, std::string from,
                                          std::vector<MysqlColumn> columns,
                                          TypedTable::Description description) {
  return std::make_unique<MysqlTable>(std::move(connection), std::move(from), std::move(columns),
                                      std::move(description), nullptr);
}

std::unique_ptr<TypedTable> NewMysqlTable(MysqlConnection connection,
                                          std::unique_ptr<MysqlStatement> query) {
  TypedTable::Description description;
  for (const MysqlStatement::Column& column : query->columns())
    description.names.push_back(column.name);
  return std::make_unique<MysqlTable>(std::move(connection), "", std::vector<MysqlColumn>(),
                                      std::move(description), std::move(query));
}

}  // namespace curvesum::input
