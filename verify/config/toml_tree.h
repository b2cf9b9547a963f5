// TOML as plain structures. Only toml_tree.cc sees toml11, which is slow to compile.

#ifndef CURVESUM_VERIFY_CONFIG_TOML_TREE_H_
#define CURVESUM_VERIFY_CONFIG_TOML_TREE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace curvesum::verify {

struct TomlValue {
  enum class Kind : uint8_t { kBool, kNumber, kString, kArray, kTable, kTime };

  Kind kind = Kind::kTable;
  std::string key = {};  // In its table.
  uint64_t line = 0;
  std::string text = {};              // Of a bool, a number or a string.
  std::vector<TomlValue> items = {};  // Of an array or a table, in the file's order.
};

// An error gives the line.
absl::StatusOr<TomlValue> ParseToml(const std::string& text);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_CONFIG_TOML_TREE_H_
