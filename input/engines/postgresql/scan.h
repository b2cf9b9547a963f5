#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_SCAN_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_SCAN_H_

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "curvesum/input/engines/postgresql/catalogue.h"

namespace curvesum::input {

// Where the rows of a table lie, and how they are cut into ranges of pages.
struct PostgresScan {
  // Rows that one statement finds by their pages.
  struct Heap {
    std::string from;
    std::string condition = {};
    uint64_t pages = 0;
    uint64_t pages_with_toast = 0;
  };
  struct Range {
    std::string from;
    std::vector<std::string> conditions;
  };

  // `members` are the oids whose rows count, among the table's own and those of its descendants.
  // With the user's SQL, partitions are not read by their own names, by which none would be pruned.
  static PostgresScan Of(const PostgresCatalogue& catalogue,
                         const PostgresCatalogue::Relation& table,
                         const std::set<std::string>& members, bool with_sql);

  // Whether it is known to be quick to read, and to fit in memory.
  bool is_small() const;
  // They cover all the rows, whatever the sizes were. There are none if one statement does as well.
  std::vector<Range> Ranges() const;

  Heap whole;
  std::vector<Heap> heaps = {};  // The same rows, if they can be found so.
  bool measured = false;
  // Whether it gives the rows of only those tables that were locked and checked at the start.
  bool held = false;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_SCAN_H_
