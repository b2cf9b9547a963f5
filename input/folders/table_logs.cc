#include "curvesum/input/folders/table_logs.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/url_text.h"

namespace curvesum::input {
namespace {

// Such as base_0000005 and delete_delta_0000006_0000006_0000.
bool IsOfHiveTransaction(std::string_view name) {
  constexpr size_t kDigits = 7;
  absl::ConsumePrefix(&name, "delete_");
  return (absl::ConsumePrefix(&name, "base_") || absl::ConsumePrefix(&name, "delta_")) &&
         name.starts_with('0') && name.size() >= kDigits &&
         std::ranges::all_of(name.substr(0, kDigits), absl::ascii_isdigit) &&
         !absl::StrContains(name, '.');
}

// A folder that the user may not list is taken for an empty one. Any other failure is an error,
// since the folder may hold a log.
absl::StatusOr<std::vector<std::string>> NamesIfAny(Storage& storage, const std::string& folder) {
  absl::StatusOr<std::vector<std::string>> names = storage.NamesIn(folder);
  if (!absl::IsPermissionDenied(names.status()) && !absl::IsNotFound(names.status())) return names;
  return std::vector<std::string>();
}

// The kind of table that has this entry in its folder, or nothing.
absl::StatusOr<std::string_view> TableWithALog(Storage& storage, const std::string& folder,
                                               const std::string& name) {
  if (name == "_delta_log") return "a Delta";
  if (name == ".hoodie") return "a Hudi";
  if (IsOfHiveTransaction(name)) return "a transactional Hive";
  if (name != "metadata") return "";
  const std::string path = absl::StrCat(folder, "/", name);
  if (!storage.Examine(path).value_or(Storage::Entry()).is_folder()) return "";
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesIfAny(storage, path));
  const bool iceberg = std::ranges::any_of(
      names, [](const std::string& each) { return absl::StrContains(each, ".metadata.json"); });
  return iceberg ? "an Iceberg" : "";
}

absl::Status RefuseAs(std::string_view what, Storage& storage, const std::string& folder,
                      std::span<const std::string> names) {
  for (const std::string& name : names) {
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view kind, TableWithALog(storage, folder, name));
    if (kind.empty()) continue;
    const bool has_recipe = kind == "a Delta" || kind == "an Iceberg";
    return absl::InvalidArgumentError(absl::StrCat(
        "this is ", what, kind, " table, whose folder also holds rows that were deleted; read it ",
        has_recipe ? "in Python, as in docs/lakes.md#delta-and-iceberg"
                   : "through an engine that knows the format"));
  }
  return absl::OkStatus();
}

// With its line feed, so that it is empty only at the end.
absl::StatusOr<std::string> TakeLine(PeekStream& text) {
  for (size_t wanted = 1 << 10;; wanted *= 2) {
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view ahead, text.Peek(wanted));
    const size_t end = ahead.find('\n');
    if (end == std::string_view::npos && ahead.size() >= wanted) continue;
    std::string line(ahead.substr(0, end == std::string_view::npos ? end : end + 1));
    text.Skip(line.size());
    return line;
  }
}

// After a line with its version, a batch has an object for each file.
absl::Status ReadBatch(File& batch, std::set<std::string>& files) {
  PeekStream text(batch.NewStream());
  CURVESUM_ASSIGN_OR_RETURN(std::string line, TakeLine(text));
  if (absl::StripSuffix(line, "\n") != "v1")
    return absl::DataLossError("this is not version 1 of Spark's log; read the folder with Spark");
  while (true) {
    CURVESUM_ASSIGN_OR_RETURN(line, TakeLine(text));
    if (line.empty()) return absl::OkStatus();
    CURVESUM_RETURN_IF_ERROR(ParseJson(line, [&](const JsonCursor& entry) {
      const std::string url = entry["path"].String();
      const std::string name = PercentDecoded(url.substr(url.rfind('/') + 1));
      if (entry["action"].String() == "add") {
        files.insert(name);
      } else {
        files.erase(name);
      }
    }));
  }
}

}  // namespace

absl::Status RefuseTableWithALog(Storage& storage, const std::string& folder,
                                 std::span<const std::string> names) {
  return RefuseAs("", storage, folder, names);
}

absl::StatusOr<std::optional<std::string>> LogFinder::LogAbove(Storage& storage,
                                                               const std::string& folder) {
  for (std::filesystem::path path = storage.Resolved(folder);
       path.filename() == "data" || absl::StrContains(path.filename().native(), '=');) {
    const bool partition = path.filename() != "data";
    path = path.parent_path();
    if (!has_spark_log_.contains(path)) {
      CURVESUM_ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesIfAny(storage, path));
      CURVESUM_RETURN_IF_ERROR(RefuseAs("a part of ", storage, path, names));
      has_spark_log_[path] = std::ranges::binary_search(names, kSparkLog);
    }
    if (partition && has_spark_log_[path]) return (path / kSparkLog).string();
  }
  return std::nullopt;
}

absl::StatusOr<std::set<std::string>> CommittedFiles(Storage& storage, const std::string& log) {
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<std::string> names, storage.NamesIn(log));
  std::map<uint64_t, std::string> batches;
  uint64_t next = 0;  // A batch called N.compact stands for all up to N.
  for (const std::string& name : names) {
    uint64_t number = 0;
    if (!absl::SimpleAtoi(absl::StripSuffix(name, ".compact"), &number)) continue;
    batches[number] = name;
    if (name.ends_with(".compact")) next = std::max(next, number);
  }
  std::set<std::string> files;
  for (auto batch = batches.lower_bound(next); batch != batches.end(); ++batch, ++next) {
    if (batch->first != next)
      return absl::DataLossError(absl::StrCat("batch ", next, " is missing"));
    const absl::StatusOr<std::unique_ptr<File>> file =
        storage.Open(absl::StrCat(log, "/", batch->second));
    CURVESUM_RETURN_IF_ERROR(
        At(batch->second, file.ok() ? ReadBatch(**file, files) : file.status()));
  }
  return files;
}

}  // namespace curvesum::input
