#ifndef CURVESUM_INPUT_TABLE_RULES_H_
#define CURVESUM_INPUT_TABLE_RULES_H_

#include <optional>
#include <string>
#include <vector>

#include "curvesum/table/own_type.h"

namespace curvesum::input {

// What it takes to find a table's rows by SQL, and to write to it.
struct TableLayout {
  struct Name {
    std::string schema = {};
    std::string table = {};

    friend bool operator==(const Name&, const Name&) = default;
  };

  struct Column {
    std::string name = {};
    bool generated = false;
    bool fixed = false;     // Whether only an insert can set it, as GENERATED ALWAYS AS IDENTITY.
    bool required = false;  // Whether an insert has to.
    bool renews = false;    // Whether any update of its row sets it to the time.
    bool counts = false;    // Whether a larger value moves its AUTO_INCREMENT, even in a rollback.
    bool ignores_case = false;
    std::string charset = {};
    std::vector<std::string> members = {};  // Of an enum of PostgreSQL.

    friend bool operator==(const Column&, const Column&) = default;
  };

  // An index on plain columns, and on all rows.
  struct Unique {
    std::vector<std::string> columns = {};
    bool deferrable = false;

    friend bool operator==(const Unique&, const Unique&) = default;
  };

  struct ForeignKey {
    Name child;
    Name parent;
    std::vector<std::string> child_columns = {};
    std::vector<std::string> parent_columns = {};
    bool deferrable = false;
    bool may_cascade = false;      // Whether a change of the parent may change the child.
    bool ignores_updates = false;  // Whether only a delete may.

    friend bool operator==(const ForeignKey&, const ForeignKey&) = default;
  };

  Name name = {};
  std::string refusal = {};  // Why no script can change it, if none can.
  bool only = false;         // For PostgreSQL, whether the rows of its heirs are not its own.
  std::string search_path = {};
  bool strict = false;     // For SQLite, whether a column holds only its declared type.
  std::string rowid = {};  // Its name there, if it has one.
  std::vector<Column> columns = {};
  std::vector<Unique> uniques = {};
  std::vector<ForeignKey> foreign_keys = {};  // From it, and to it.

  friend bool operator==(const TableLayout&, const TableLayout&) = default;
};

// What a database's table demands of new rows. Columns go by the table's own names.
struct TableRules {
  // A sequence or AUTO_INCREMENT whose next value its column has passed.
  struct LateCounter {
    std::string column;
    std::string name;  // Such as "the sequence public.t_id_seq".
    std::string next;
    std::string reached;  // By the column.

    friend bool operator==(const LateCounter&, const LateCounter&) = default;
  };

  table::Engine engine = table::Engine::kNone;  // It says what the native types mean.
  std::vector<std::string> key = {};
  std::vector<std::string> not_null = {};
  std::vector<LateCounter> late_counters = {};
  std::vector<std::string> unreadable_counters = {};
  std::optional<TableLayout> layout = {};  // If InputOptions::with_layout asks.

  friend bool operator==(const TableRules&, const TableRules&) = default;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TABLE_RULES_H_
