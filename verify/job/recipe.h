#ifndef CURVESUM_VERIFY_JOB_RECIPE_H_
#define CURVESUM_VERIFY_JOB_RECIPE_H_

#include <set>
#include <string>

#include "curvesum/input/options/options.h"

namespace curvesum::verify {

// What shapes a digest, beside its suite.
struct Recipe {
  input::InputOptions input = {};
  std::string domain = {};

  friend bool operator==(const Recipe&, const Recipe&) = default;
};

// Calls visit(name, value...) for each flag, with its value in each of the recipes. The names are
// the keys of a manifest: those of the command's flags, with `_` for `-`.
template <typename Visit, typename... Recipes>
void ForEachFlag(Visit visit, Recipes&... recipes) {
  visit("format", recipes.input.format...);
  visit("raw", recipes.input.raw...);
  visit("skip_blank", recipes.input.skip_blank...);
  visit("domain", recipes.domain...);
  visit("delimiter", recipes.input.table.delimiter...);
  visit("no_header", recipes.input.table.no_header...);
  visit("skip_rows", recipes.input.table.skip_rows...);
  visit("allow_empty", recipes.input.table.allow_empty...);
  visit("columns", recipes.input.table.choice.columns...);
  visit("exclude_columns", recipes.input.table.choice.exclude...);
  visit("rename", recipes.input.table.choice.rename...);
  visit("type", recipes.input.table.choice.types...);
  visit("null", recipes.input.table.null...);
  visit("empty_as_null", recipes.input.table.empty_as_null...);
  visit("encoding", recipes.input.encoding...);
  visit("escape", recipes.input.table.escape...);
  visit("decimal_comma", recipes.input.table.decimal_comma...);
  visit("round", recipes.input.table.choice.round...);
  visit("truncate", recipes.input.table.choice.truncate...);
  visit("query", recipes.input.database.query...);
  visit("tables", recipes.input.database.tables...);
  visit("exclude_tables", recipes.input.database.exclude_tables...);
  visit("one_table", recipes.input.database.one_table...);
}

// The flags that a user gave. The others have their defaults.
struct GivenFlags {
  Recipe recipe = {};
  std::set<std::string, std::less<>> names = {};  // As ForEachFlag calls them.
  // Those of them that were given to both sides of a diff at once.
  std::set<std::string, std::less<>> shared = {};

  bool has_format() const { return names.contains("format"); }
  void SetFormat(input::Format format) {
    recipe.input.format = format;
    names.emplace("format");
  }
};

// `recipe` with each given flag in place of its own. Excluded columns add to its own instead, and a
// rename or a type replaces only the one for the same column.
Recipe Override(Recipe recipe, const GivenFlags& given);

// The same, for a recipe that was stored with the digest of another source than the one at hand.
// This one need not have the columns that the other had to rename or leave out. If it has another
// format, it also takes over none of the flags that said how the other's text was laid out.
Recipe AdaptToOtherSource(Recipe stored, const GivenFlags& given);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_RECIPE_H_
