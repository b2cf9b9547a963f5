#include "curvesum/verify/check.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/json_text.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/bytes/names.h"
#include "curvesum/input/file_names.h"
#include "curvesum/verify/differences.h"
#include "curvesum/verify/digest.h"
#include "curvesum/verify/json_output.h"
#include "curvesum/verify/readings.h"

namespace curvesum::verify {
namespace {

// The flags that describe the source of --against.
GivenFlags FlagsOfOtherSource(const ManifestEntry& entry, const CheckOptions& options) {
  using input::Format;
  if (input::Dataset::NamesADatabase(*options.against))
    return WithFormatOf(options.flags, "", {input::Survey::Kind::kTable});
  if (!entry.recipe || !entry.recipe->input.is_table() || options.flags.has_format())
    return options.flags;
  const Format stored = entry.recipe->input.format;
  GivenFlags named = WithFormatOf(options.flags, *options.against, {});
  // Names do not tell the delimited formats apart.
  if (IsDelimited(stored) && IsDelimited(named.recipe.input.format)) return options.flags;
  if (!named.has_format() && stored == Format::kDatabase) named.SetFormat(Format::kCsv);
  return named;
}

Recipe RecipeFor(const ManifestEntry& entry, const CheckOptions& options) {
  if (!options.against) return entry.recipe.value_or(options.flags.recipe);
  const GivenFlags flags = FlagsOfOtherSource(entry, options);
  return entry.recipe ? AdaptToOtherSource(*entry.recipe, flags) : flags.recipe;
}

absl::Status RefuseIfFormatIsInDoubt(const std::string& path, const ManifestEntry& entry,
                                     const CheckOptions& options) {
  if (entry.recipe || options.flags.has_format() || input::IsMissing(path)) return absl::OkStatus();
  // Version 0.1 hashed Parquet files as lines, and its manifests must still check.
  if (!options.against && input::ExtensionOf(path) == "parquet") return absl::OkStatus();
  return input::RefuseIfNamedLikeATable(path);
}

absl::StatusOr<std::unique_ptr<input::Dataset>> OpenNamed(const std::string& name,
                                                          const ManifestEntry& entry,
                                                          const CheckOptions& options) {
  if (input::Dataset::NamesADatabase(name)) {
    if (options.against) return input::Dataset::Find(name, {});
    return absl::InvalidArgumentError(
        "a manifest alone makes no connection; name the database with --against");
  }
  CURVESUM_ASSIGN_OR_RETURN(input::FileOptions file, options.before_opening
                                                         ? options.before_opening(name)
                                                         : input::FileOptions());
  CURVESUM_RETURN_IF_ERROR(RefuseIfFormatIsInDoubt(name, entry, options));
  return input::Dataset::AtPath(name, std::move(file));
}

using Opener =
    std::function<absl::StatusOr<std::unique_ptr<input::Dataset>>(const std::string& name)>;

absl::StatusOr<Summary> DigestAll(const ManifestEntry& entry, const Recipe& recipe,
                                  const MultisetSum& empty, const CheckOptions& options,
                                  const Opener& open, Verdict& verdict) {
  const DigestOptions digesting = {
      .threads = options.threads,
      .per_column = recipe.input.is_table() && entry.summary.has_column_digests()};
  const auto other_side =
      std::span(entry.summary.columns).first(options.against ? entry.summary.columns.size() : 0);
  Total total = {empty};
  for (const std::string& name : verdict.paths) {
    absl::StatusOr<std::unique_ptr<input::Dataset>> dataset = open(name);
    if (!dataset.ok()) return At(input::InputName(name), dataset.status());
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<Reading> readings,
                              ReadingsOf(*std::move(dataset), recipe));
    for (const Reading& reading : readings) {
      CURVESUM_ASSIGN_OR_RETURN(const DigestResult part,
                                DigestReading(reading, empty, digesting, other_side));
      verdict.input_warnings.insert(verdict.input_warnings.end(), part.warnings.begin(),
                                    part.warnings.end());
      CURVESUM_RETURN_IF_ERROR(total.Add(part.total));
    }
  }
  return total.summary();
}

std::set<std::string_view> NamesIn(const Summary& summary) {
  std::set<std::string_view> names;
  for (const ColumnSummary& column : summary.columns) names.insert(column.name);
  return names;
}

// All empty tables have one digest, so only their columns tell them apart.
bool EmptyTablesMatch(const Summary& expected, const Summary& found, Verdict& verdict) {
  if (!expected.columns.empty() && !found.columns.empty()) {
    return NamesIn(expected) == NamesIn(found);
  }
  verdict.warnings.push_back(absl::StrCat(
      input::InputName(absl::StrJoin(verdict.paths, " + ")), ": ",
      found.columns.empty() ? "it is empty, with not even a header, as after a failed export"
                            : "the manifest has no columns",
      ", so the columns were not compared"));
  return true;
}

absl::StatusOr<Verdict> Judge(const ManifestEntry& entry, const CheckOptions& options,
                              std::vector<std::string> names, const Opener& open) {
  Verdict verdict = {Verdict::Kind::kMissing, std::move(names)};
  if (verdict.paths.empty()) {
    return absl::InvalidArgumentError("the digest has no file name; name one with --against");
  }
  const Summary& expected = entry.summary;
  const Recipe recipe = RecipeFor(entry, options);
  CURVESUM_RETURN_IF_ERROR(input::CheckOptions(recipe.input));
  CURVESUM_ASSIGN_OR_RETURN(
      const MultisetSum empty,
      MultisetSum::Create(expected.digest.suite(), {.domain = recipe.domain}));
  const auto is_missing = [](const std::string& name) {
    return input::IsMissing(name) && !input::Dataset::NamesADatabase(name);
  };
  if (options.ignore_missing && std::ranges::all_of(verdict.paths, is_missing)) return verdict;

  absl::StatusOr<Summary> summary = DigestAll(entry, recipe, empty, options, open, verdict);
  if (!summary.ok()) {
    verdict.kind = Verdict::Kind::kUnreadable;
    verdict.error = summary.status();
    return verdict;
  }
  const Summary& found = verdict.found.emplace(*std::move(summary));
  const bool table = entry.recipe && entry.recipe->input.is_table() && recipe.input.is_table();
  const bool match = found.digest == expected.digest &&
                     (!table || found.elements > 0 || EmptyTablesMatch(expected, found, verdict));
  verdict.kind = match ? Verdict::Kind::kMatch : Verdict::Kind::kMismatch;
  if (!match && entry.recipe) verdict.differences = Differences(expected, found, table);
  return verdict;
}

}  // namespace

std::string FormatJsonVerdict(const ManifestEntry* entry, const Verdict& verdict) {
  static constexpr std::array<std::string_view, 4> kResults = {"ok", "failed", "unreadable",
                                                               "missing"};
  Json json = {{"format_version", kFormatVersion}};
  if (verdict.paths.size() == 1) {
    json["file"] = JsonBytes(verdict.paths.front());
  } else {
    json["files"] = JsonList(verdict.paths);
  }
  json["same"] = verdict.kind == Verdict::Kind::kMatch;
  json["result"] = kResults[static_cast<size_t>(verdict.kind)];
  if (entry != nullptr) json["expected"] = {{"digest", entry->summary.digest.ToString()}};
  if (entry != nullptr && entry->recipe) json["expected"]["elements"] = entry->summary.elements;
  if (verdict.found)
    json["found"] = {{"digest", verdict.found->digest.ToString()},
                     {"elements", verdict.found->elements}};
  json["differences"] = JsonList(verdict.differences);
  if (!verdict.error.ok()) json["error"] = Printable(verdict.error.message());
  return JsonLine(json);
}

absl::StatusOr<Verdict> CheckEntry(const ManifestEntry& entry, const CheckOptions& options) {
  std::vector<std::string> names = entry.paths;
  if (options.against)
    names = {input::IsMissing(*options.against) ? input::WithoutSecrets(*options.against)
                                                : *options.against};
  return Judge(entry, options, std::move(names), [&](const std::string& name) {
    return OpenNamed(options.against.value_or(name), entry, options);
  });
}

absl::StatusOr<Verdict> CheckEntry(const ManifestEntry& entry, const CheckOptions& options,
                                   std::unique_ptr<input::Dataset> table) {
  return Judge(entry, options, {table->name()},
               [&](const std::string&) { return std::move(table); });
}

}  // namespace curvesum::verify
