#include "curvesum/input/folders/folder_tables.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "curvesum/base/status.h"
#include "curvesum/input/file_kinds.h"
#include "curvesum/input/storage/file.h"

namespace curvesum::input {
namespace {

// In `shape`, 9 stands for a digit and x for a hex digit. What follows it, up to the endings, must
// be counts such as `-0` and `_copy_1`, unless it ends in a star.
bool IsShaped(std::string_view name, std::string_view shape) {
  const bool open = absl::ConsumeSuffix(&shape, "*");
  const auto fits = [](char byte, char wanted) {
    if (wanted == '9') return absl::ascii_isdigit(byte);
    return wanted == 'x' ? absl::ascii_isxdigit(byte) : byte == wanted;
  };
  if (!std::ranges::equal(name.substr(0, shape.size()), shape, fits)) return false;
  const std::string rest =
      absl::StrReplaceAll(name.substr(0, name.find('.')).substr(shape.size()), {{"_copy", ""}});
  return open || rest.empty() ||
         (!absl::ascii_isdigit(rest[0]) &&
          rest.find_first_not_of("-_0123456789") == std::string::npos);
}

// A count from 0 has leading zeros or few digits, unlike a year.
bool IsCounted(std::string_view name, std::string_view prefix) {
  if (!absl::ConsumePrefix(&name, prefix)) return false;
  const size_t digits = std::ranges::find_if_not(name, absl::ascii_isdigit) - name.begin();
  return digits == 5 || (digits > 0 && (digits < 4 || name.starts_with('0')) &&
                         (digits == name.size() || name[digits] == '.'));
}

// DuckDB's EXPORT DATABASE writes two scripts beside the tables, which only load them.
bool HasDuckdbScripts(Storage& storage, const std::string& folder,
                      const std::set<std::string>& entries) {
  if (!entries.contains("load.sql") || !entries.contains("schema.sql")) return false;
  const absl::StatusOr<std::unique_ptr<File>> file = storage.Open(folder + "load.sql");
  const std::string_view top = file.ok() ? (*file)->Peek(1024).value_or("") : "";
  const std::string_view line = top.substr(0, top.find('\n'));
  return line.starts_with("COPY ") && absl::StrContains(line, "' (FORMAT '");
}

absl::Status AddTablesIn(Storage& storage, const std::string& root, const std::string& prefix,
                         LogFinder& logs, FolderTables& found) {
  const absl::StatusOr<FolderListing> listing =
      ListFolder(storage, absl::StrCat(root, "/", prefix), logs);
  if (!listing.ok()) return prefix.empty() ? listing.status() : At(prefix, listing.status());
  if (!prefix.empty() && HasOnlyParts(*listing)) {
    const std::string path(absl::StripSuffix(prefix, "/"));
    if (!listing->files.empty()) found.tables.push_back({path, path});
    return absl::OkStatus();
  }
  std::set<std::string> entries;  // A subfolder has its slash.
  const auto first_part = [](const std::string& path) {
    return path.substr(0, std::min(path.find('/'), path.size() - 1) + 1);
  };
  for (const PartFile& file : listing->files) entries.insert(first_part(file.path));
  for (const std::string& path : listing->hidden_data) entries.insert(first_part(path));
  for (const std::string& path : listing->bookkeeping) {
    if (!entries.contains(first_part(path))) found.bookkeeping.push_back(prefix + path);
  }
  if (HasDuckdbScripts(storage, absl::StrCat(root, "/", prefix), entries)) {
    for (const char* script : {"load.sql", "schema.sql"}) {
      entries.erase(script);
      found.bookkeeping.push_back(prefix + script);
    }
  }
  for (const std::string& entry : entries) {
    if (entry.ends_with('/')) {
      CURVESUM_RETURN_IF_ERROR(AddTablesIn(storage, root, prefix + entry, logs, found));
    } else {
      found.tables.push_back({absl::StrCat(prefix, WithoutExtension(entry)), prefix + entry});
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool IsNamedAsAPart(const PartFile& file) {
  constexpr std::string_view kCounted[] = {"part-",   "part.", "part-r-",
                                           "part-m-", "data_", "bucket_"};
  constexpr std::string_view kShapes[] = {"099999_9",
                                          "099999_1009",
                                          "099999_9_xxxxxxxx*",
                                          "99999999_999999_99999_*",
                                          "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
                                          "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
                                          "data_xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"};
  if (std::cmp_not_equal(std::ranges::count(file.path, '/'), file.partitions.size())) return false;
  const std::string_view name = std::string_view(file.path).substr(file.path.rfind('/') + 1);
  return std::ranges::any_of(kCounted,
                             [&](std::string_view prefix) { return IsCounted(name, prefix); }) ||
         std::ranges::any_of(kShapes,
                             [&](std::string_view shape) { return IsShaped(name, shape); });
}

bool HasOnlyParts(const FolderListing& listing) {
  return listing.hidden_data.empty() && std::ranges::all_of(listing.files, IsNamedAsAPart);
}

absl::StatusOr<FolderTables> TablesInFolder(Storage& storage, const std::string& folder) {
  FolderTables found;
  LogFinder logs;
  CURVESUM_RETURN_IF_ERROR(AddTablesIn(storage, folder, "", logs, found));
  std::map<std::string, size_t> uses;
  for (const FolderTables::Table& table : found.tables) ++uses[table.name];
  for (FolderTables::Table& table : found.tables) {
    if (table.name.empty() || uses[table.name] > 1) table.name = table.path;
  }
  return found;
}

}  // namespace curvesum::input
