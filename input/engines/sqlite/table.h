#ifndef CURVESUM_INPUT_ENGINES_SQLITE_TABLE_H_
#define CURVESUM_INPUT_ENGINES_SQLITE_TABLE_H_

#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/sqlite/connection.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

// What is read.
struct SqliteReading {
  std::string from = {};   // What follows FROM.
  std::string query = {};  // If that is empty.
  // For an ordinary table, whether it is stored in the order of its rowid or of its primary key.
  bool by_rowid = false;
  bool by_key = false;
};

// One that none of these hides, or nothing.
std::string NameOfRowid(std::span<const std::string> columns);

// It follows the options' --where and --expr, which need `from`.
absl::StatusOr<std::unique_ptr<TypedTable>> OpenSqliteTable(
    std::shared_ptr<SqliteConnection> connection, SqliteReading reading,
    TypedTable::Description description, const InputOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_SQLITE_TABLE_H_
