// How each engine's SQL writes names and values.

#ifndef CURVESUM_VERIFY_SQL_DIALECT_H_
#define CURVESUM_VERIFY_SQL_DIALECT_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "curvesum/base/interface.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/native_type.h"

namespace curvesum::verify {

struct SqlColumn {
  ValueType value_type() const { return type ? type->type : ValueType::kText; }

  input::TableLayout::Column layout;  // It has at least the name.
  std::optional<table::OwnType> type = {};
  NativeType native = NativeType();
  bool strict = false;  // For SQLite, whether it holds only its declared type.
};

// A value that a column has, or is to get.
struct SqlValue {
  enum class Storage : uint8_t { kUnknown, kInteger, kReal, kText, kBlob };

  std::string spelling = {};  // As reading the column gives it, before any flag.
  // How it was written, which may say more: the scale of 1.50, or the order of JSON's members.
  std::optional<std::string> text = {};
  bool is_native = false;  // Whether it comes from a column of this very engine and type.
  // Its class in SQLite, if it is native. Otherwise the one that suits it.
  Storage storage = Storage::kUnknown;

  friend bool operator==(const SqlValue&, const SqlValue&) = default;
};

// None for NULL.
using SqlCell = std::optional<SqlValue>;

// How much a condition has to tell apart.
enum class Matching : uint8_t {
  kValue,  // All values with other spellings.
  kKey,    // The same, in a way that the column's index can answer.
  kForm,   // Also the ways to write one native value, such as 1.5 and 1.50.
};

// No text that it gives depends on whether a backslash escapes, or holds a control character other
// than those of a name. An error says only why the column cannot hold the value.
class Dialect : public Interface {
 public:
  virtual std::string Name(std::string_view name) const = 0;

  // What stores the value so that it is read back with its spelling.
  virtual absl::StatusOr<std::string> Literal(const SqlColumn& column,
                                              const SqlValue& value) const = 0;

  // A condition that holds for the value, whatever the column's collation.
  virtual absl::StatusOr<std::string> Match(const SqlColumn& column, const SqlValue& value,
                                            Matching matching) const = 0;
  virtual std::string MatchNull(const SqlColumn& column) const {
    return Name(column.layout.name) + " IS NULL";
  }

  // For a session of ours, a condition that holds for at least these values, and that an index can
  // answer. It is empty if the column can hold none of them.
  virtual std::string AnyOf(const SqlColumn& column,
                            std::span<const std::string> spellings) const = 0;
};

// As MySQL and SQLite write bytes.
inline std::string HexLiteral(std::string_view bytes) {
  return "X'" + absl::BytesToHexString(bytes) + "'";
}

const Dialect& PostgresDialect();
const Dialect& MysqlDialect();
const Dialect& SqliteDialect();

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SQL_DIALECT_H_
