#ifndef CURVESUM_INPUT_ENGINES_USER_SQL_H_
#define CURVESUM_INPUT_ENGINES_USER_SQL_H_

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"

namespace curvesum::input {

// The SQL of --where and --expr for one table. Each piece stands in parentheses.
class UserSql {
 public:
  // Has the engine parse a statement, and resolve its names.
  using Checker = std::function<absl::Status(const std::string& sql)>;

  static bool IsIn(const InputOptions& options) {
    return options.where || !options.expressions.empty();
  }

  // `from` is what follows FROM, and `names` are its columns. Fails unless each piece is one
  // expression that gives one value for each row.
  static absl::StatusOr<UserSql> Of(const InputOptions& options, const std::string& from,
                                    std::span<const std::string> names, const Checker& check);

  bool filters() const { return !where_.empty(); }
  // The expressions, by the positions of their columns.
  const std::map<size_t, std::string>& expressions() const { return expressions_; }

  // The clause for the user's condition and these, with a space before it. Any may be empty.
  std::string Where(std::vector<std::string> conditions = {}) const;

  // What selects the column at this position, whose name is quoted.
  const std::string& Value(size_t position, const std::string& name) const {
    const auto found = expressions_.find(position);
    return found != expressions_.end() ? found->second : name;
  }

 private:
  std::string where_;
  std::map<size_t, std::string> expressions_;
};

// Without the semicolon and the white space at its end.
inline std::string WithoutEnd(std::string sql) {
  sql.erase(sql.find_last_not_of("; \t\r\n") + 1);
  return sql;
}

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_USER_SQL_H_
