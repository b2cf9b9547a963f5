#ifndef CURVESUM_INPUT_OPTIONS_OPTIONS_H_
#define CURVESUM_INPUT_OPTIONS_OPTIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/record/spelling.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/columns.h"

namespace curvesum::input {

enum class Format : uint8_t {
  kLines,
  kNul,
  kHex,
  kCsv,
  kPgText,
  kMysqlText,
  kJsonLines,
  kParquet,
  kTree,
  kDatabase,
};

// In the order of the enumerators. All but the last are values of --format.
inline constexpr std::array<std::string_view, 10> kFormatNames = {
    "lines", "nul", "hex", "csv", "pgtext", "mysqltext", "jsonl", "parquet", "tree", "database"};
inline constexpr auto kFileFormatNames = std::span(kFormatNames).first<kFormatNames.size() - 1>();

inline std::string_view NameOf(Format format) { return kFormatNames[static_cast<size_t>(format)]; }
absl::StatusOr<Format> FormatNamed(std::string_view name);

inline bool IsDelimited(Format format) {
  return format >= Format::kCsv && format <= Format::kMysqlText;
}

inline constexpr size_t kMaxColumns = 100'000;

// The flags of the table formats, under their own names.
struct TableOptions {
  std::optional<char> delimiter = {};
  bool no_header = false;
  uint64_t skip_rows = 0;
  bool allow_empty = false;
  table::ColumnChoice choice = {};
  std::vector<std::string> null = {};
  bool empty_as_null = false;
  std::optional<char> escape = {};
  bool decimal_comma = false;

  friend bool operator==(const TableOptions&, const TableOptions&) = default;
};

// What is read from a database whose name has no `#table`, or from a folder of tables.
struct DatabaseOptions {
  std::optional<std::string> query = {};
  std::vector<std::string> tables = {};  // None means all.
  std::vector<std::string> exclude_tables = {};
  bool one_table = false;  // Whether a folder is one table, whatever its files are called.

  friend bool operator==(const DatabaseOptions&, const DatabaseOptions&) = default;
};

// No flag sets these.
struct JsonOptions {
  // The names that occur in the input, if they are known already.
  std::optional<std::vector<std::string>> names = {};
  // If this is set, strings are spelled as JSON, in all columns but these and those with a type.
  std::optional<std::vector<std::string>> quote_strings_except = {};

  friend bool operator==(const JsonOptions&, const JsonOptions&) = default;
};

// How a source becomes elements: section 7 of docs/spec.md.
struct InputOptions {
  Format format = Format::kLines;
  bool raw = false;
  bool skip_blank = false;
  std::optional<std::string> encoding = {};
  TableOptions table = {};
  DatabaseOptions database = {};
  JsonOptions json = {};
  // For a comparison with a digest that release 0.2 stored: leaves out what that did not read,
  // and takes the escapes of pgtext that it took.
  bool narrow = false;
  bool one_line_end = false;  // Whether all rows of CSV must end as the first does.
  size_t max_element_bytes =
      record::kMaxRowBytes;  // In a table, of a row as it stands in the file.

  bool is_table() const { return format >= Format::kCsv; }
  char terminator() const { return format == Format::kNul ? '\0' : '\n'; }
  bool unpacks() const { return format != Format::kNul && !raw; }
  bool drops_cr() const { return is_table() || unpacks(); }
  // The length of the largest element as it stands in the file, without its line end.
  size_t max_text_bytes() const { return max_element_bytes * (format == Format::kHex ? 2 : 1); }
  // The result points into this. A delimited format finds its NULLs before it decodes its cells.
  table::CellOptions cells() const {
    return {IsDelimited(format) ? std::span<const std::string>() : table.null, table.empty_as_null,
            table.decimal_comma};
  }

  friend bool operator==(const InputOptions&, const InputOptions&) = default;
};

// Whether the flag, named as in a manifest, means anything in this format.
bool FlagApplies(std::string_view flag, Format format);

// Refuses what no source could make sense of, such as --columns for lines.
absl::Status ValidateOptions(const InputOptions& options);

// The error for a line or row over the limit.
absl::Status TooLong(const InputOptions& options);

// The error for an empty table, without --allow-empty.
absl::Status NoRows();

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_OPTIONS_OPTIONS_H_
