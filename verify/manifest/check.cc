#include "curvesum/verify/manifest/check.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <iterator>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/json_text.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/file_kinds.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/job/readings.h"
#include "curvesum/verify/manifest/digest.h"
#include "curvesum/verify/manifest/json_output.h"
#include "curvesum/verify/manifest/mismatch.h"
#include "curvesum/verify/report/not_compared.h"

namespace curvesum::verify {
namespace {

// The flags that describe the source of --against.
absl::StatusOr<GivenFlags> FlagsOfOtherSource(const ManifestEntry& entry,
                                              const CheckOptions& options,
                                              const input::DatasetInfo& info) {
  using input::Format;
  if (input::Dataset::NamesADatabase(*options.against))
    return WithFormatOf(options.flags, "", {input::DatasetInfo::Kind::kTable});
  if (!entry.recipe || !entry.recipe->input.is_table() || options.flags.has_format())
    return options.flags;
  const Format stored = entry.recipe->input.format;
  CURVESUM_ASSIGN_OR_RETURN(GivenFlags named,
                            WithReadableFormatOf(options.flags, *options.against, info));
  // Names do not tell the delimited formats apart.
  if (IsDelimited(stored) && IsDelimited(named.recipe.input.format)) return options.flags;

  if (!named.has_format() && stored == Format::kDatabase) named.SetFormat(Format::kCsv);
  return named;
}

absl::StatusOr<Recipe> RecipeFor(const ManifestEntry& entry, const CheckOptions& options,
                                 const input::DatasetInfo& info) {
  if (!options.against) return entry.recipe.value_or(options.flags.recipe);
  CURVESUM_ASSIGN_OR_RETURN(const GivenFlags flags, FlagsOfOtherSource(entry, options, info));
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
  input::FindOptions finding = FindingByName(options.flags);
  finding.recognise &= options.against && entry.recipe && entry.recipe->input.is_table();
  if (input::Dataset::NamesADatabase(name)) {
    if (options.against) return input::Dataset::Find(name, finding);
    return absl::InvalidArgumentError(
        "a manifest alone makes no connection; name the database with --against");
  }
  CURVESUM_ASSIGN_OR_RETURN(
      finding.file, options.before_opening ? options.before_opening(name) : input::FileOptions());
  CURVESUM_RETURN_IF_ERROR(RefuseIfFormatIsInDoubt(name, entry, options));
  return input::Dataset::AtPath(name, std::move(finding));
}

using Opener =
    std::function<absl::StatusOr<std::unique_ptr<input::Dataset>>(const std::string& name)>;

// A stored digest of a file's lines says nothing about the log beside a database.
void NoteLogBeside(const std::string& path, Verdict& verdict) {
  std::error_code error;
  if (std::filesystem::file_size(path + "-wal", error) > 0 && !error)
    verdict.not_compared.push_back({"log", path + "-wal", true});
}

// One reading of all that an entry stands for.
struct Attempt {
  const ManifestEntry& entry;
  const CheckOptions& options;
  const Opener& open;
  Verdict verdict;
  bool narrow = false;  // Whether to read no more than release 0.2 did, whatever the entry says.
  bool can_be_narrowed = false;  // Whether that would have made a difference.
  bool is_table = false;

  absl::StatusOr<Summary> DigestAll(const MultisetSum& empty) {
    Total total = {empty};
    for (const std::string& name : verdict.paths) {
      CURVESUM_ASSIGN_OR_RETURN(const std::vector<Reading> readings, ReadingsFor(name));
      for (const Reading& reading : readings) {
        is_table = reading.recipe.input.is_table();
        const DigestOptions digesting = {
            .threads = options.threads,
            .per_column = is_table && entry.summary.has_column_digests()};
        const auto other_side = std::span(entry.summary.columns)
                                    .first(options.against ? entry.summary.columns.size() : 0);
        CURVESUM_ASSIGN_OR_RETURN(const DigestResult part,
                                  DigestReading(reading, empty, digesting, other_side));
        std::ranges::copy(part.warnings, std::back_inserter(verdict.warnings));
        std::ranges::copy(part.not_compared, std::back_inserter(verdict.not_compared));
        can_be_narrowed |=
            part.can_be_narrowed || (readings.size() > 1 && reading.dataset->table()->late);
        CURVESUM_RETURN_IF_ERROR(total.Add(part.total));
      }
    }
    return total.summary();
  }

  absl::StatusOr<std::vector<Reading>> ReadingsFor(const std::string& name) {
    absl::StatusOr<std::unique_ptr<input::Dataset>> dataset = open(name);
    if (!dataset.ok()) return At(input::InputName(name), dataset.status());
    const bool by_name =
        options.against && entry.recipe && entry.recipe->input.format != input::Format::kTree;
    absl::StatusOr<Recipe> recipe = RecipeFor(
        entry, options, by_name ? (*dataset)->Describe() : input::DatasetInfo{(*dataset)->kind()});
    if (!recipe.ok()) return At(input::InputName(name), recipe.status());
    recipe->input.narrow |= narrow;
    if (!recipe->input.is_table() && !entry.recipe && !options.flags.has_format())
      NoteLogBeside(name, verdict);
    CURVESUM_ASSIGN_OR_RETURN(std::vector<Reading> readings,
                              ReadingsOf(*std::move(dataset), *recipe, &verdict.not_compared));
    if (readings.size() == 1) return readings;
    if (entry.recipe && !recipe->input.narrow) {
      return At(
          input::InputName(name),
          absl::InvalidArgumentError(
              "it has several tables, and the digest does not say which; add #TABLE to the URL"));
    }
    verdict.not_compared.push_back({"the", "table that each row is in", true});
    return readings;
  }
};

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
  verdict.not_compared.push_back(
      {"columns of", found.columns.empty()
                         ? "a file with not even a header, as after a failed export"
                         : "a manifest that lists none"});
  return true;
}

void Compare(const MultisetSum& empty, Attempt& attempt) {
  Verdict& verdict = attempt.verdict;
  absl::StatusOr<Summary> summary = attempt.DigestAll(empty);
  if (!summary.ok()) {
    verdict.kind = Verdict::Kind::kUnreadable;
    verdict.error = summary.status();
    return;
  }
  const ManifestEntry& entry = attempt.entry;
  const Summary& expected = entry.summary;
  const Summary& found = verdict.found.emplace(*std::move(summary));
  const bool table = entry.recipe && entry.recipe->input.is_table() && attempt.is_table;
  const bool match = found.digest == expected.digest &&
                     (!table || found.elements > 0 || EmptyTablesMatch(expected, found, verdict));
  verdict.kind = match ? Verdict::Kind::kMatch : Verdict::Kind::kMismatch;
  if (!match && entry.recipe) verdict.differences = ExplainMismatch(expected, found, table);
}

absl::StatusOr<Verdict> Judge(const ManifestEntry& entry, const CheckOptions& options,
                              std::vector<std::string> names, const Opener& open) {
  const Verdict missing = {Verdict::Kind::kMissing, std::move(names)};
  if (missing.paths.empty()) {
    return absl::InvalidArgumentError("the digest has no file name; name one with --against");
  }
  const std::string& domain =
      entry.recipe && !(options.against && options.flags.names.contains("domain"))
          ? entry.recipe->domain
          : options.flags.recipe.domain;
  CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty,
                            MultisetSum::Create(entry.summary.digest.suite(), {.domain = domain}));
  const auto is_missing = [](const std::string& name) {
    return input::IsMissing(name) && !input::Dataset::NamesADatabase(name);
  };
  if (options.ignore_missing && std::ranges::all_of(missing.paths, is_missing)) return missing;

  Attempt whole = {entry, options, open, missing};
  Compare(empty, whole);
  const bool may_help =
      whole.verdict.kind == Verdict::Kind::kUnreadable
          ? options.flags.recipe.input.format == input::Format::kPgText && !options.against
          : whole.verdict.kind == Verdict::Kind::kMismatch && whole.can_be_narrowed;
  if (entry.recipe || !may_help) return whole.verdict;
  // A plain line does not say which release wrote it.
  Attempt narrow = {entry, options, open, missing, /*narrow=*/true};
  Compare(empty, narrow);
  return narrow.verdict.kind == Verdict::Kind::kMatch ? narrow.verdict : whole.verdict;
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
  if (!verdict.not_compared.empty()) json["not_compared"] = JsonList(NamesOf(verdict.not_compared));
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
                                   input::Dataset& database, const input::TableOutline& table) {
  return Judge(entry, options, {database.name() + table.suffix},
               [&](const std::string&) { return database.Table(table.name); });
}

}  // namespace curvesum::verify
