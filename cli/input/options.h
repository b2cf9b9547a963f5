#ifndef CURVESUM_CLI_INPUT_OPTIONS_H_
#define CURVESUM_CLI_INPUT_OPTIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/value_type.h"

namespace curvesum::cli {

enum class Format : uint8_t { kLines, kNul, kHex, kCsv, kPgText };

// The values of --format and --type, in the order of the enumerators.
inline constexpr std::array<std::string_view, 5> kFormatNames = {"lines", "nul", "hex", "csv",
                                                                 "pgtext"};
inline constexpr std::array<std::string_view, 6> kTypeNames = {"text", "number",    "bool",
                                                               "date", "timestamp", "hex"};

absl::StatusOr<Format> FormatNamed(std::string_view name);
absl::StatusOr<ValueType> TypeNamed(std::string_view name);

inline constexpr size_t kMaxColumns = 100'000;

// The flags of the table formats, under their own names.
struct TableOptions {
  std::optional<char> delimiter = {};
  bool no_header = false;
  uint64_t skip_rows = 0;
  bool allow_empty = false;
  std::vector<std::string> columns = {};  // None means all.
  std::vector<std::string> exclude_columns = {};
  std::vector<std::pair<std::string, std::string>> rename = {};
  std::vector<std::pair<std::string, ValueType>> type = {};
  std::optional<std::string> null = {};
  bool empty_as_null = false;

  friend bool operator==(const TableOptions&, const TableOptions&) = default;
};

// How bytes become elements: section 7 of docs/spec.md.
struct InputOptions {
  Format format = Format::kLines;
  bool raw = false;
  bool skip_blank = false;
  TableOptions table = {};
  size_t max_element_bytes = size_t{256} << 20;  // In a table, of a row as it stands in the file.

  bool is_table() const { return format == Format::kCsv || format == Format::kPgText; }
  char terminator() const { return format == Format::kNul ? '\0' : '\n'; }
  bool unpacks() const { return format != Format::kNul && !raw; }
  bool drops_cr() const { return is_table() || unpacks(); }

  // The length of the largest element as it stands in the file, without its line end.
  size_t max_text_bytes() const { return max_element_bytes * (format == Format::kHex ? 2 : 1); }

  friend bool operator==(const InputOptions&, const InputOptions&) = default;
};

// Refuses what no file could make sense of, such as --columns for lines.
absl::Status CheckOptions(const InputOptions& options);

// The error for a line or row over the limit.
absl::Status TooLong(const InputOptions& options);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_OPTIONS_H_
