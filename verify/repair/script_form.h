#ifndef CURVESUM_VERIFY_REPAIR_SCRIPT_FORM_H_
#define CURVESUM_VERIFY_REPAIR_SCRIPT_FORM_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "curvesum/base/interface.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/table/own_type.h"

namespace curvesum::verify {

inline constexpr std::string_view kRowChanged = "the row has changed since this script was written";

// A statement that must change at least one row, and is written so as to change no more than
// `rows`.
struct GuardedChange {
  std::string head;  // `UPDATE … SET …` or `DELETE FROM …`, without its first word.
  bool is_update;
  std::string table;  // As it follows FROM.
  std::string condition;
  uint64_t rows;
  bool of_more;  // Whether other rows meet the condition too.
  bool keeps_its_keys =
      false;  // Whether it changes a foreign key's values, but only as that ignores.
};

// How a script is one transaction that takes effect whole or not at all, even if its client goes on
// after an error. Its steps are numbered from 1, and each text ends with a line end.
class ScriptForm : public Interface {
 public:
  static const ScriptForm& Of(table::Engine engine);

  virtual std::string Begin(const input::TableLayout& layout) const = 0;
  // Fails unless `from` has that many rows. `why` is plain words.
  virtual std::string Check(uint64_t step, const std::string& from, uint64_t rows,
                            std::string_view why) const = 0;
  // `into` is the table and its list of columns.
  virtual std::string Insert(uint64_t step, const std::string& into, const std::string& values,
                             bool overrides) const = 0;
  virtual std::string Change(uint64_t step, const GuardedChange& change,
                             const input::TableLayout& layout) const = 0;
  virtual std::string End(uint64_t steps) const = 0;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPAIR_SCRIPT_FORM_H_
