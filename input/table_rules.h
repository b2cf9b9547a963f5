#ifndef CURVESUM_INPUT_TABLE_RULES_H_
#define CURVESUM_INPUT_TABLE_RULES_H_

#include <string>
#include <vector>

namespace curvesum::input {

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

  std::string engine;  // As its plugin is called. It says what the native types mean.
  std::vector<std::string> key = {};
  std::vector<std::string> not_null = {};
  std::vector<LateCounter> late_counters = {};
  std::vector<std::string> unreadable_counters = {};

  friend bool operator==(const TableRules&, const TableRules&) = default;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TABLE_RULES_H_
