#ifndef CURVESUM_INPUT_ENGINES_ADDRESS_H_
#define CURVESUM_INPUT_ENGINES_ADDRESS_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace curvesum::input {

// The option of an ADBC URL that is ours, and not the driver's.
inline constexpr std::string_view kAllowUntestedDriver = "allow_untested_driver";

// The parts of a database's URL, decoded.
struct DatabaseAddress {
  // Whether the name has the scheme of one.
  static bool IsOne(std::string_view name);
  // An error quotes nothing from the URL, which may hold a password.
  static absl::StatusOr<DatabaseAddress> Parse(std::string_view url);

  std::string engine = {};  // The name of its plugin.
  // SQLite's path, an ADBC driver, or a server's hosts and ports, which alone are not decoded.
  std::string place = {};
  std::optional<std::string> user = {};
  std::optional<std::string> password = {};
  std::string database = {};
  std::vector<std::pair<std::string, std::string>> parameters = {};
  std::optional<std::string> table = {};

  // The URL without its table, and with only the parameters that are known to hold no secret.
  std::string shown = {};
  // Whether the `#` follows another parameter, so that the table may be the rest of a password.
  bool table_may_be_secret = false;
};

// What follows a database's URL to name this table.
std::string FragmentFor(std::string_view table);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_ADDRESS_H_
