// Small text files, read and written whole. Errors name the path.

#ifndef CURVESUM_INVERT_PLANS_FILES_H_
#define CURVESUM_INVERT_PLANS_FILES_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace curvesum::internal {

inline constexpr size_t kMaxFileBytes = size_t{1} << 20;

// Fails with kNotFound if there is no such file.
absl::StatusOr<std::string> ReadFile(const std::string& path);

// Leaves the old file or the new one, whatever happens. It follows symbolic links, and refuses to
// replace anything but a regular file.
absl::Status ReplaceFile(const std::string& path, std::string_view text);

// Fails if ReplaceFile could not even start.
absl::Status CheckReplaceable(const std::string& path);

// `status` with "<path>: " before its message, unless it is OK.
absl::Status InFile(std::string_view path, const absl::Status& status);

// What `parse` makes of the file.
template <class T>
absl::StatusOr<T> ParseFile(const std::string& path, absl::StatusOr<T> (*parse)(std::string_view)) {
  const absl::StatusOr<std::string> text = ReadFile(path);
  if (!text.ok()) return text.status();
  absl::StatusOr<T> result = parse(*text);
  if (!result.ok()) return InFile(path, result.status());
  return result;
}

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_PLANS_FILES_H_
