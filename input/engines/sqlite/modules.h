// What SQLite's catalogue does not say about a virtual table.

#ifndef CURVESUM_INPUT_ENGINES_SQLITE_MODULES_H_
#define CURVESUM_INPUT_ENGINES_SQLITE_MODULES_H_

#include <map>
#include <string>
#include <string_view>

namespace curvesum::input {

struct VirtualTable {
  // From its CREATE VIRTUAL TABLE statement.
  static VirtualTable Parse(std::string_view sql);

  // Whether it is an index of text that is stored nowhere.
  bool is_contentless() const { return module.starts_with("fts") && Has("content", ""); }

  // Whether it is an index that holds its text, and does not read it from another table.
  bool stores_its_text() const {
    return module == "fts3" ||
           ((module == "fts4" || module == "fts5") && !options.contains("content"));
  }

  // SQLite takes any table called NAME_`suffix` for a part of this one, if the module knows that
  // suffix. This says whether the module really made it. `sql` is the statement that did.
  bool Owns(std::string_view suffix, std::string_view sql) const;

  bool Has(const std::string& option, std::string_view value) const {
    const auto found = options.find(option);
    return found != options.end() && found->second == value;
  }

  std::string module = {};                          // In lower case.
  std::map<std::string, std::string> options = {};  // In lower case, and without quotes.
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_SQLITE_MODULES_H_
