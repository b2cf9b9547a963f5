#include "curvesum/cli/input/options.h"

#include <algorithm>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace curvesum::cli {
namespace {

template <typename Enum>
absl::StatusOr<Enum> Named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  return absl::InvalidArgumentError(
      absl::StrCat("'", name, "' is not one of ", absl::StrJoin(names, ", ")));
}

// After a backslash, letters, digits and the dot have meanings of their own in pgtext.
bool CanSeparate(Format format, char delimiter) {
  if (delimiter == '\n' || delimiter == '\r' || !absl::ascii_isascii(delimiter)) return false;
  if (format == Format::kCsv) return delimiter != '"';
  return delimiter != '\\' && delimiter != '.' && !absl::ascii_isalnum(delimiter);
}

}  // namespace

absl::StatusOr<Format> FormatNamed(std::string_view name) {
  return Named<Format>(kFormatNames, name);
}

absl::StatusOr<ValueType> TypeNamed(std::string_view name) {
  return Named<ValueType>(kTypeNames, name);
}

absl::Status CheckOptions(const InputOptions& options) {
  if (!options.is_table() && options.table != TableOptions()) {
    return absl::InvalidArgumentError("the flags for tables need --format csv or --format pgtext");
  }
  const std::optional<char> delimiter = options.table.delimiter;
  if (delimiter && !CanSeparate(options.format, *delimiter)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--delimiter: '", std::string(1, *delimiter), "' cannot separate cells in ",
                     kFormatNames[static_cast<size_t>(options.format)]));
  }
  return absl::OkStatus();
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

}  // namespace curvesum::cli
