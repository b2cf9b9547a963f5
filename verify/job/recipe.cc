#include "curvesum/verify/job/recipe.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "curvesum/record/record_layout.h"

namespace curvesum::verify {
namespace {

template <typename Value>
void Put(std::string_view /*flag*/, Value& old, const Value& given) {
  old = given;
}

void Put(std::string_view flag, std::vector<std::string>& old,
         const std::vector<std::string>& given) {
  if (!flag.starts_with("exclude_")) old.clear();
  old.insert(old.end(), given.begin(), given.end());
}

template <typename Value>
void Put(std::string_view /*flag*/, std::vector<std::pair<std::string, Value>>& old,
         const std::vector<std::pair<std::string, Value>>& given) {
  std::set<std::string> names;
  for (const auto& [name, value] : given) names.insert(record::NormalizeName(name));
  std::erase_if(
      old, [&](const auto& pair) { return names.contains(record::NormalizeName(pair.first)); });
  old.insert(old.end(), given.begin(), given.end());
}

}  // namespace

Recipe Override(Recipe recipe, const GivenFlags& given) {
  ForEachFlag(
      [&](std::string_view flag, auto& old, const auto& value) {
        if (given.names.contains(flag)) Put(flag, old, value);
      },
      recipe, given.recipe);
  recipe.input.one_line_end |= given.recipe.input.one_line_end;
  return recipe;
}

Recipe AdaptToOtherSource(Recipe stored, const GivenFlags& given) {
  input::InputOptions& options = stored.input;
  options.database = {};
  table::ColumnChoice& choice = options.table.choice;
  choice.may_be_absent.insert(choice.exclude.begin(), choice.exclude.end());
  for (const auto& [from, to] : choice.rename) choice.may_be_absent.insert(from);

  if (given.has_format() && given.recipe.input.format != options.format) {
    input::InputOptions kept = {
        .format = given.recipe.input.format,
        .skip_blank = options.skip_blank && FlagApplies("skip_blank", given.recipe.input.format),
        .narrow = options.narrow};
    if (kept.is_table()) {
      kept.table = {.allow_empty = options.table.allow_empty,
                    .choice = choice,
                    .empty_as_null = options.table.empty_as_null};
    }
    options = std::move(kept);
  }
  return Override(std::move(stored), given);
}

}  // namespace curvesum::verify
