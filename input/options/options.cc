#include "curvesum/input/options/options.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/names.h"
#include "curvesum/base/status.h"
#include "curvesum/input/storage/encoding.h"

namespace curvesum::input {
namespace {

// After a backslash, letters, digits and the dot have meanings of their own outside CSV.
bool CanSeparate(Format format, char delimiter) {
  if (delimiter == '\n' || delimiter == '\r' || !absl::ascii_isascii(delimiter)) return false;
  if (format == Format::kCsv) return delimiter != '"';
  return delimiter != '\\' && delimiter != '.' && !absl::ascii_isalnum(delimiter);
}

absl::Status RefuseFlagsOfOtherFormats(const InputOptions& options) {
  const std::pair<std::string_view, bool> flags[] = {
      {"raw", options.raw},
      {"skip_blank", options.skip_blank},
      {"encoding", options.encoding.has_value()},
      {"delimiter", options.table.delimiter.has_value()},
      {"no_header", options.table.no_header},
      {"skip_rows", options.table.skip_rows != 0},
      {"decimal_comma", options.table.decimal_comma},
      {"escape", options.table.escape.has_value()},
      {"query", options.database.query.has_value()},
      {"tables", !options.database.tables.empty()},
      {"exclude_tables", !options.database.exclude_tables.empty()},
  };
  for (const auto& [flag, given] : flags) {
    if (!given || FlagApplies(flag, options.format)) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "--", absl::StrReplaceAll(flag, {{"_", "-"}}), " does not apply to ",
        options.format == Format::kDatabase ? "a " : "--format ", NameOf(options.format)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Format> FormatNamed(std::string_view name) {
  return EnumeratorNamed<Format>(kFormatNames, name);
}

bool FlagApplies(std::string_view flag, Format format) {
  if (flag == "format" || flag == "domain" || flag == "one_table") return true;
  if (flag == "raw" || flag == "skip_blank" || flag == "encoding")
    return format <= Format::kJsonLines;
  if (flag == "delimiter" || flag == "no_header" || flag == "skip_rows" || flag == "decimal_comma")
    return IsDelimited(format);
  if (flag == "escape") return format == Format::kCsv;
  if (flag == "query" || flag == "tables" || flag == "exclude_tables")
    return format == Format::kDatabase;
  return format >= Format::kCsv;
}

absl::Status ValidateOptions(const InputOptions& options) {
  const TableOptions& table = options.table;
  if (!options.is_table() && table != TableOptions()) {
    return absl::InvalidArgumentError(
        "the flags for tables need --format csv or another format of tables");
  }
  CURVESUM_RETURN_IF_ERROR(RefuseFlagsOfOtherFormats(options));
  if (table.delimiter && !CanSeparate(options.format, *table.delimiter)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--delimiter: '", std::string(1, *table.delimiter),
                     "' cannot separate cells in ", NameOf(options.format)));
  }
  if (table.escape && table.escape != '"' &&
      (!CanSeparate(Format::kCsv, *table.escape) || table.escape == table.delimiter)) {
    return absl::InvalidArgumentError(
        "--escape: it must be an ASCII character that ends neither cells nor lines");
  }
  const DatabaseOptions& database = options.database;
  if (database.query && (!database.tables.empty() || !database.exclude_tables.empty())) {
    return absl::InvalidArgumentError("--query goes with neither --tables nor --exclude-tables");
  }
  return options.encoding ? CheckEncoding(*options.encoding) : absl::OkStatus();
}

absl::Status NoRows() {
  return absl::InvalidArgumentError(
      "the table has no rows, as after a failed export; pass --allow-empty if that is right");
}

absl::Status TooLong(const InputOptions& options) {
  constexpr size_t kMebibyte = size_t{1} << 20;
  const size_t limit = options.max_element_bytes;
  const std::string size = limit % kMebibyte == 0 ? absl::StrCat(limit / kMebibyte, " MiB")
                                                  : absl::StrCat(limit, " bytes");
  return absl::InvalidArgumentError(
      absl::StrCat("longer than the limit of ", size, "; check --format",
                   options.format == Format::kCsv ? ", and look for an unclosed quote" : ""));
}

}  // namespace curvesum::input
