#include "curvesum/input/folders/listing.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/url_text.h"
#include "curvesum/input/file_kinds.h"
#include "curvesum/input/folders/table_logs.h"

namespace curvesum::input {
namespace {

// Whether a hidden name is one that engines and file managers give to their own records.
bool IsBookkeeping(std::string_view name, bool is_folder) {
  constexpr std::string_view kStarts[] = {
      "_SUCCESS",   "_metadata", "_common_metadata", "_committed", "_started",
      "_temporary", "_tmp",      "_impala_",         "_logs",      "_checkpoint",
      "_symlink_",  kSparkLog,   "__MACOSX",         "_manifest",  "_schema"};
  const std::string extension = ExtensionOf(name);
  const bool table = !is_folder && FormatOfExtension(extension);
  if (table && extension != "json") return name.starts_with("._");
  return name.starts_with(table ? "._" : ".") ||
         std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

absl::Status AddPartition(const std::string& name, PartFile& folder) {
  const size_t equals = name.find('=', 1);
  if (equals == std::string::npos) return absl::OkStatus();
  const std::string value = name.substr(equals + 1);
  const std::string column = PercentDecoded(name.substr(0, equals));
  if (std::ranges::any_of(folder.partitions, [&](const auto& outer) {
        return absl::EqualsIgnoreCase(outer.first, column);
      }))
    return absl::InvalidArgumentError(absl::StrCat("two folders give the column ", Quoted(column)));
  folder.partitions.emplace_back(column, value == "__HIVE_DEFAULT_PARTITION__"
                                             ? std::nullopt
                                             : std::optional(PercentDecoded(value)));
  return absl::OkStatus();
}

class FolderWalk {
 public:
  FolderWalk(Storage& storage, const std::string& root) : storage_(storage), root_(root + "/") {}

  // `folder.path` is empty, or ends in a slash. A loop of links ends at the system's limit for
  // them.
  absl::Status Enter(const PartFile& folder) {
    const std::string path = root_ + folder.path;
    const absl::StatusOr<std::vector<std::string>> names = storage_.NamesIn(path);
    const absl::Status status =
        names.ok() ? RefuseTableWithALog(storage_, path, *names) : names.status();
    if (!status.ok()) return folder.path.empty() ? status : At(folder.path, status);
    const size_t first = listing.files.size();
    for (const std::string& name : *names) CURVESUM_RETURN_IF_ERROR(Add(folder, name));
    if (!std::ranges::binary_search(*names, kSparkLog)) return absl::OkStatus();
    return At(folder.path + kSparkLog, KeepCommitted(path + kSparkLog, first, /*whole=*/true));
  }

  // Of the files from `first` on, the others were left by tasks that failed. `whole` says that
  // they are those of all partitions.
  absl::Status KeepCommitted(const std::string& log, size_t first, bool whole) {
    CURVESUM_ASSIGN_OR_RETURN(const std::set<std::string> committed, CommittedFiles(storage_, log));
    std::set<std::string> missing = committed;
    const auto uncommitted =
        std::ranges::remove_if(listing.files | std::views::drop(first), [&](const PartFile& file) {
          const std::string name = file.path.substr(file.path.rfind('/') + 1);
          missing.erase(name);
          if (!committed.contains(name)) listing.bookkeeping.push_back(file.path);
          return !committed.contains(name);
        });
    listing.files.resize(listing.files.size() - uncommitted.size());
    if (missing.empty() || !whole) return absl::OkStatus();
    return absl::DataLossError(
        absl::StrCat("it lists the file ", Quoted(*missing.begin()), ", which is missing"));
  }

  FolderListing listing;

 private:
  absl::Status Add(const PartFile& folder, const std::string& name) {
    PartFile entry = {folder.path + name, 0, folder.partitions};
    const bool hidden = name.starts_with('_') || name.starts_with('.');
    const absl::StatusOr<Storage::Entry> found = storage_.Examine(root_ + entry.path);
    if (!found.ok() && !hidden) return At(entry.path, found.status());
    const Storage::Entry about = found.value_or(Storage::Entry());
    const bool is_folder = about.is_folder();
    if (is_folder && (!hidden || name.find('=', 1) != std::string::npos)) {
      CURVESUM_RETURN_IF_ERROR(At(entry.path, AddPartition(name, entry)));
      entry.path += '/';
      return Enter(entry);
    }
    // Hadoop gives a file that ending until its upload is complete.
    if (hidden || name.ends_with("._COPYING_")) {
      if (!is_folder && about.bytes == 0) return absl::OkStatus();
      const bool data = hidden && !IsBookkeeping(name, is_folder);
      (data ? listing.hidden_data : listing.bookkeeping)
          .push_back(entry.path + (is_folder ? "/" : ""));
      return absl::OkStatus();
    }
    if (!about.is_file())
      return At(entry.path, absl::InvalidArgumentError("it is not a regular file"));
    entry.bytes = about.bytes;
    listing.files.push_back(std::move(entry));
    if (listing.files.size() <= kMaxPartFiles) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("it has more files than the limit of ", kMaxPartFiles));
  }

  Storage& storage_;
  std::string root_;
};

}  // namespace

absl::StatusOr<FolderListing> ListFolder(Storage& storage, const std::string& folder) {
  LogFinder logs;
  return ListFolder(storage, folder, logs);
}

absl::StatusOr<FolderListing> ListFolder(Storage& storage, const std::string& folder,
                                         LogFinder& logs) {
  CURVESUM_ASSIGN_OR_RETURN(const std::optional<std::string> log, logs.LogAbove(storage, folder));
  FolderWalk walk(storage, folder);
  CURVESUM_RETURN_IF_ERROR(walk.Enter({}));
  if (log) CURVESUM_RETURN_IF_ERROR(At(*log, walk.KeepCommitted(*log, 0, /*whole=*/false)));
  return std::move(walk.listing);
}

}  // namespace curvesum::input
