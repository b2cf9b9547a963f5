// The client library would apply these files after our own settings, and over them, and it does not
// know `ssl-mode`. So they are read here, and the caller takes only the options that it wants.

#ifndef CURVESUM_INPUT_ENGINES_MYSQL_OPTION_FILES_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_OPTION_FILES_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace curvesum::input {

// By name, in lower case and with `-` for `_`. A name that stands alone has an empty value.
using MysqlOptions = std::map<std::string, std::string, std::less<>>;

// The options of the client groups in one file's text, of which the last of a name wins. `include`
// gets the path of each `!include` and `!includedir`, in its turn.
void ParseMysqlOptions(std::string_view text, MysqlOptions& options,
                       const std::function<void(std::string_view path, bool folder)>& include);

// Those of /etc/my.cnf, /etc/mysql/my.cnf, $MARIADB_HOME or $MYSQL_HOME, and ~/.my.cnf. As in the
// engines' own clients, a file that cannot be read is passed over.
MysqlOptions ReadMysqlOptionFiles();

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_OPTION_FILES_H_
