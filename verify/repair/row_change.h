#ifndef CURVESUM_VERIFY_REPAIR_ROW_CHANGE_H_
#define CURVESUM_VERIFY_REPAIR_ROW_CHANGE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "curvesum/verify/repair/values.h"

namespace curvesum::verify {

// What becomes of some equal rows of the copy.
struct RowChange {
  // A check comes before all changes. The last kind comes after them, and has the generated
  // columns.
  enum class Kind : uint8_t { kCheck, kDelete, kUpdate, kInsert, kVerify };

  static RowChange Take(std::string_view& bytes);
  void AppendTo(std::string& bytes) const;

  Kind kind;
  uint32_t table;        // Its number in the script.
  uint64_t rows = 1;     // For those two kinds, how many must be as `before`.
  bool of_more = false;  // Whether the table has other rows like that.
  SqlRow before = {};    // Empty for an insert.
  SqlRow after = {};     // Empty for a delete. An update has all its columns.
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPAIR_ROW_CHANGE_H_
