#ifndef CURVESUM_INPUT_OPTIONS_FLAGS_H_
#define CURVESUM_INPUT_OPTIONS_FLAGS_H_

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/input/options/flag_table.h"
#include "curvesum/input/options/flag_values.h"
#include "curvesum/input/options/options.h"

namespace curvesum::input {

// Null if there is none.
constexpr const Flag* FlagNamed(std::string_view name) {
  const Flag* const found = std::ranges::find(kFlags, name, &Flag::name);
  return found != std::end(kFlags) ? found : nullptr;
}

// A row of the table. Code names one by a literal, which the compiler checks.
struct FlagId {
  // NOLINTBEGIN(google-explicit-constructor)
  consteval FlagId(const char* name) : FlagId(*FlagNamed(name)) {}
  constexpr FlagId(const Flag& flag) : row(&flag) {}
  // NOLINTEND(google-explicit-constructor)

  const Flag* row;
};

// As the command spells it, such as --skip-rows or --left-skip-rows. Messages spell it so too.
std::string CommandName(std::string_view name, std::string_view prefix = "");
inline std::string CommandName(const Flag& flag, std::string_view prefix = "") {
  return CommandName(flag.name, prefix);
}

// The flags that were given, with their values.
class Flags {
 public:
  // One side's flags in a diff.
  static Flags OfSide(const Flags& both, const Flags& own);

  // For what comes from outside. It adds to a list, and replaces any other value. A failure changes
  // nothing, and does not name the flag.
  absl::Status Add(const Flag& flag, const Words& words);
  // Requires words that Add would take. With none, the flag is no longer given.
  void Set(FlagId flag, Words words = {"true"});
  void SetFormat(Format format) { Set("format", {std::string(NameOf(format))}); }
  void EraseIf(const std::function<bool(const Flag&)>& condition);

  // Puts each of `more` in place of its own. A pair replaces only the one for the same column.
  void Override(const Flags& more);

  const std::map<const Flag*, Words>& values() const { return values_; }
  const Words& operator[](FlagId flag) const;
  bool has(FlagId flag) const { return !(*this)[flag].empty(); }
  // Whether it is given, and as more than "false" or 0.
  bool is_on(FlagId flag) const;
  // Whether the side has it only because it was given to both.
  bool is_shared(FlagId flag) const { return shared_.contains(flag.row); }
  bool has_shared() const { return !shared_.empty(); }

  Format format() const;
  InputOptions options() const;
  // Refuses what no source could make sense of, such as --columns for lines.
  absl::Status Validate() const;

  friend bool operator==(const Flags& a, const Flags& b) { return a.options() == b.options(); }

 private:
  std::map<const Flag*, Words> values_;
  std::set<const Flag*> shared_;
};

// The names of those among --where and --expr that are given, or that shaped a stored digest.
Words SqlFlagsOf(const Flags& flags);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_OPTIONS_FLAGS_H_
