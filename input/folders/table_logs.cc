#include "curvesum/input/folders/table_logs.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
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
#include "curvesum/input/folders/listing.h"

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

// The kind of table that has this entry in its folder, or nothing.
std::string_view TableWithALog(const std::string& folder, const std::string& name) {
  if (name == "_delta_log") return "a Delta";
  if (name == ".hoodie") return "a Hudi";
  if (IsOfHiveTransaction(name)) return "a transactional Hive";
  if (name != "metadata") return "";
  const std::vector<std::string> names =
      NamesInFolder(absl::StrCat(folder, "/", name)).value_or(std::vector<std::string>());
  const bool iceberg = std::ranges::any_of(
      names, [](const std::string& each) { return absl::StrContains(each, ".metadata.json"); });
  return iceberg ? "an Iceberg" : "";
}

absl::Status RefuseAs(std::string_view what, const std::string& folder,
                      std::span<const std::string> names) {
  for (const std::string& name : names) {
    const std::string_view kind = TableWithALog(folder, name);
    if (kind.empty()) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("this is ", what, kind,
                     " table, whose folder also holds rows that were deleted; read it through an "
                     "engine that knows the format"));
  }
  return absl::OkStatus();
}

// After a line with its version, a batch has an object for each file.
absl::Status ReadBatch(const std::string& path, std::set<std::string>& files) {
  std::ifstream batch(path);
  std::string line;
  if (!std::getline(batch, line) || line != "v1")
    return absl::DataLossError("this is not version 1 of Spark's log; read the folder with Spark");
  while (std::getline(batch, line)) {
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
  return batch.bad() ? absl::DataLossError("cannot read") : absl::OkStatus();
}

}  // namespace

absl::Status RefuseTableWithALog(const std::string& folder, std::span<const std::string> names) {
  return RefuseAs("", folder, names);
}

absl::StatusOr<std::optional<std::string>> LogFinder::LogAbove(const std::string& folder) {
  std::error_code error;
  for (std::filesystem::path path = std::filesystem::canonical(folder, error);
       path.filename() == "data" || absl::StrContains(path.filename().native(), '=');) {
    const bool partition = path.filename() != "data";
    path = path.parent_path();
    if (!has_spark_log_.contains(path)) {
      const std::vector<std::string> names =
          NamesInFolder(path).value_or(std::vector<std::string>());
      CURVESUM_RETURN_IF_ERROR(RefuseAs("a part of ", path, names));
      has_spark_log_[path] = std::ranges::binary_search(names, kSparkLog);
    }
    if (partition && has_spark_log_[path]) return (path / kSparkLog).string();
  }
  return std::nullopt;
}

absl::StatusOr<std::set<std::string>> CommittedFiles(const std::string& log) {
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<std::string> names, NamesInFolder(log));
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
    CURVESUM_RETURN_IF_ERROR(
        At(batch->second, ReadBatch(absl::StrCat(log, "/", batch->second), files)));
  }
  return files;
}

}  // namespace curvesum::input
