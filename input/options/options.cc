#include "curvesum/input/options/options.h"

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "curvesum/input/storage/encoding.h"

namespace curvesum::input {
namespace {

// After a backslash, letters, digits and the dot have meanings of their own outside CSV.
bool CanSeparate(Format format, char delimiter) {
  if (delimiter == '\n' || delimiter == '\r' || !absl::ascii_isascii(delimiter)) return false;
  if (format == Format::kCsv) return delimiter != '"';
  return delimiter != '\\' && delimiter != '.' && !absl::ascii_isalnum(delimiter);
}

}  // namespace

absl::Status ValidateOptions(const InputOptions& options) {
  if (options.delimiter && !CanSeparate(options.format, *options.delimiter)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--delimiter: '", std::string(1, *options.delimiter),
                     "' cannot separate cells in ", NameOf(options.format)));
  }
  if (options.escape && options.escape != '"' &&
      (!CanSeparate(Format::kCsv, *options.escape) || options.escape == options.delimiter)) {
    return absl::InvalidArgumentError(
        "--escape: it must be an ASCII character that ends neither cells nor lines");
  }

  if (options.query && (!options.tables.empty() || !options.exclude_tables.empty())) {
    return absl::InvalidArgumentError("--query goes with neither --tables nor --exclude-tables");
  }
  if (options.query && (options.where || !options.expressions.empty())) {
    return absl::InvalidArgumentError(
        "--query goes with neither --where nor --expr; write them into its SQL");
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
