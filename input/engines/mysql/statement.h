#ifndef CURVESUM_INPUT_ENGINES_MYSQL_STATEMENT_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_STATEMENT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/engines/mysql/connection.h"
#include "curvesum/table/carried_type.h"
#include "curvesum/table/spelled_rows.h"
#include "mariadb/mysql.h"

namespace curvesum::input {

// A prepared statement. Its rows come in the binary protocol, since the text one rounds a FLOAT.
class MysqlStatement {
 public:
  struct Column {
    std::string name;
    table::OwnType type;
    unsigned collation;  // Its number.
  };

  static absl::StatusOr<std::unique_ptr<MysqlStatement>> Prepare(MysqlConnection connection,
                                                                 const std::string& sql);
  MysqlStatement(const MysqlStatement&) = delete;
  MysqlStatement& operator=(const MysqlStatement&) = delete;
  // If rows are left, it cuts the connection rather than wait for them.
  ~MysqlStatement();

  const std::vector<Column>& columns() const { return columns_; }

  bool is_decimal(size_t position) const {
    return columns_[position].type.type == ValueType::kNumber &&
           binds_[position].buffer_type == MYSQL_TYPE_BLOB && !slots_[position].holds_bits;
  }

  absl::Status Execute();

  // Moves to the next row. Returns false after the last.
  absl::StatusOr<bool> Fetch();

  // These two are about the current row. Bytes is for a column of text or bytes, and gives none for
  // NULL.
  void Spell(size_t position, size_t cell, table::SpelledRows& rows) const;
  std::optional<std::string_view> Bytes(size_t position) const {
    const Slot& slot = slots_[position];
    if (slot.null != 0) return std::nullopt;
    return std::string_view(slot.bytes.data(), slot.length);
  }

 private:
  // Where the library puts one column's value.
  struct Slot {
    bool holds_bits = false;  // Whether `bytes` are a big-endian number, and not text.
    uint64_t integer = 0;
    float single = 0;
    double real = 0;
    MYSQL_TIME time = {};
    std::string bytes = {};
    unsigned long length = 0;
    my_bool null = 0;
  };

  explicit MysqlStatement(MysqlConnection connection) : connection_(std::move(connection)) {}

  absl::Status Failure() const;
  void Describe(const MYSQL_FIELD& field, Slot& slot, MYSQL_BIND& bind);
  absl::Status FetchLongValues();

  MysqlConnection connection_;
  MYSQL_STMT* statement_ = mysql_stmt_init(connection_.get());
  std::vector<Column> columns_;
  std::vector<Slot> slots_;
  std::vector<MYSQL_BIND> binds_;
  bool has_vector_ = false;
  bool reading_ = false;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_STATEMENT_H_
