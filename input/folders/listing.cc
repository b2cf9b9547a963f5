#include "curvesum/input/folders/listing.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/databases/url_text.h"

namespace curvesum::input {
namespace {

// The kind of table that has this entry in its folder, or nothing.
std::string_view TableWithALog(const std::string& folder, const std::string& name) {
  if (name == "_delta_log") return "a Delta";
  if (name == ".hoodie") return "a Hudi";
  if (name != "metadata") return "";
  const std::vector<std::string> names =
      NamesInFolder(absl::StrCat(folder, "/", name)).value_or(std::vector<std::string>());
  const bool iceberg = std::ranges::any_of(
      names, [](const std::string& each) { return absl::StrContains(each, ".metadata.json"); });
  return iceberg ? "an Iceberg" : "";
}

absl::Status RefuseTableWithALog(const std::string& folder, std::span<const std::string> names) {
  for (const std::string& name : names) {
    const std::string_view kind = TableWithALog(folder, name);
    if (kind.empty()) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("this is ", kind,
                     " table, whose folder also holds rows that were deleted; read it through an "
                     "engine that knows the format"));
  }
  return absl::OkStatus();
}

// `folder.path` is empty, or ends in a slash. A loop of links ends at the system's limit for them.
absl::Status Walk(const std::string& root, const PartFile& folder,
                  const std::function<absl::Status(PartFile)>& visit) {
  const std::string path = absl::StrCat(root, "/", folder.path);
  const absl::StatusOr<std::vector<std::string>> names = NamesInFolder(path);
  const absl::Status status = names.ok() ? RefuseTableWithALog(path, *names) : names.status();
  if (!status.ok()) return folder.path.empty() ? status : At(folder.path, status);
  for (const std::string& name : *names) {
    const bool hidden = name.starts_with('_') || name.starts_with('.');
    const size_t equals = name.find('=', 1);
    if (hidden && equals == std::string::npos) continue;
    PartFile entry = {folder.path + name, 0, folder.partitions};
    struct stat about = {};
    if (stat((path + name).c_str(), &about) != 0)
      return At(entry.path, absl::ErrnoToStatus(errno, "cannot open"));
    if (S_ISDIR(about.st_mode)) {
      if (equals != std::string::npos) {
        const std::string value = name.substr(equals + 1);
        const std::string column = PercentDecoded(name.substr(0, equals));
        if (std::ranges::any_of(entry.partitions, [&](const auto& outer) {
              return absl::EqualsIgnoreCase(outer.first, column);
            })) {
          return At(entry.path, absl::InvalidArgumentError(
                                    absl::StrCat("two folders give the column ", Quoted(column))));
        }
        entry.partitions.emplace_back(column, value == "__HIVE_DEFAULT_PARTITION__"
                                                  ? std::nullopt
                                                  : std::optional(PercentDecoded(value)));
      }
      entry.path += '/';
      CURVESUM_RETURN_IF_ERROR(Walk(root, entry, visit));
    } else if (!hidden) {
      if (!S_ISREG(about.st_mode))
        return At(entry.path, absl::InvalidArgumentError("it is not a regular file"));
      entry.bytes = about.st_size;
      CURVESUM_RETURN_IF_ERROR(visit(std::move(entry)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> NamesInFolder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path, error); !error && entry != end(entry);
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  if (error) return absl::ErrnoToStatus(error.value(), "cannot list the folder");
  std::ranges::sort(names);
  return names;
}

absl::Status ForEachPartFile(const std::string& folder,
                             const std::function<absl::Status(PartFile)>& visit) {
  return Walk(folder, {}, visit);
}

}  // namespace curvesum::input
