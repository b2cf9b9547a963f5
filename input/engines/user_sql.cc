#include "curvesum/input/engines/user_sql.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"

namespace curvesum::input {
namespace {

// Text that parses both here and between parentheses can close neither, and WHERE takes no function
// that merges or multiplies rows. Each line end closes a comment.
absl::StatusOr<std::string> OneExpression(const std::string& given, const std::string& from,
                                          const UserSql::Checker& check) {
  const std::string sql = WithoutEnd(given);
  if (sql.empty() || absl::StrContains(sql, '\0'))
    return absl::InvalidArgumentError("it must be one expression of SQL");
  const absl::Status status = check(
      absl::StrCat("SELECT 1 FROM ", from, " WHERE 1 = 0 AND CASE WHEN 1 = 0 THEN NULL ELSE\n", sql,
                   "\nEND IS NULL"));
  if (status.ok()) return absl::StrCat("(", sql, "\n)");
  if (!absl::IsInvalidArgument(status)) return status;
  return absl::InvalidArgumentError(
      absl::StrCat(status.message(), "; it must be one expression about a row of this table"));
}

// A column goes by its own name, or else by the one that --rename gives it.
size_t PositionOf(const std::string& name, std::span<const std::string> names,
                  const InputOptions& options) {
  const auto find = [&](std::string_view column) -> size_t {
    return std::ranges::find(names, record::NormalizeName(column), record::NormalizeName) -
           names.begin();
  };
  size_t position = std::ranges::find(names, name) - names.begin();
  if (position == names.size()) position = find(name);
  for (const auto& [from, to] : options.choice.rename) {
    if (position == names.size() && record::NormalizeName(to) == record::NormalizeName(name))
      position = find(from);
  }
  // The other side of a diff may spell it so.
  if (position == names.size() && std::ranges::count(names, LooseName(name), LooseName) == 1)
    position = std::ranges::find(names, LooseName(name), LooseName) - names.begin();
  return position;
}

}  // namespace

absl::StatusOr<UserSql> UserSql::Of(const InputOptions& options, const std::string& from,
                                    std::span<const std::string> names, const Checker& check) {
  UserSql sql;
  if (options.where) {
    const absl::StatusOr<std::string> where = OneExpression(*options.where, from, check);
    CURVESUM_RETURN_IF_ERROR(At("--where", where.status()));
    sql.where_ = *where;
  }
  for (const auto& [name, text] : options.expressions) {
    const size_t position = PositionOf(name, names, options);
    if (position == names.size())
      return absl::OutOfRangeError(
          absl::StrCat("--expr names ", Quoted(name), ", but there is no such column"));
    const absl::StatusOr<std::string> expression = OneExpression(text, from, check);
    CURVESUM_RETURN_IF_ERROR(At("--expr, for " + Quoted(name), expression.status()));
    sql.expressions_[position] = *expression;
  }
  return sql;
}

std::string UserSql::Where(std::vector<std::string> conditions) const {
  conditions.push_back(where_);
  std::erase(conditions, "");
  return conditions.empty() ? "" : " WHERE " + absl::StrJoin(conditions, " AND ");
}

}  // namespace curvesum::input
