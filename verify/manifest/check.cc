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
#include "curvesum/base/json_text.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/file_kinds.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/job/formats.h"
#include "curvesum/verify/manifest/digest.h"
#include "curvesum/verify/manifest/digest_operand.h"
#include "curvesum/verify/manifest/json_entry.h"
#include "curvesum/verify/manifest/mismatch.h"
#include "curvesum/verify/report/not_compared.h"

namespace curvesum::verify {
namespace {

bool IsMissingFile(const std::string& name) {
  return input::IsMissing(name) && !input::Dataset::NamesADatabase(name) &&
         !input::NamesABucket(name);
}

absl::Status RefuseIfFormatIsInDoubt(const std::string& path, const ManifestEntry& entry,
                                     const CheckOptions& options) {
  if (entry.flags || options.flags.has("format") || IsMissingFile(path)) return absl::OkStatus();
  // Version 0.1 hashed Parquet files as lines, and its manifests must still check.
  if (!options.against && input::ExtensionOf(path) == "parquet") return absl::OkStatus();
  return input::RefuseIfNamedLikeATable(path);
}

absl::StatusOr<std::unique_ptr<input::Dataset>> FindNamed(const std::string& name,
                                                          const ManifestEntry& entry,
                                                          const CheckOptions& options) {
  const bool by_name = options.against && entry.flags && entry.flags->options().is_table();
  input::FindOptions finding = {options.flags,
                                by_name ? input::Inference::kFormat : input::Inference::kNothing};
  // The files of a tree say nothing about its format.
  if (by_name && entry.flags->format() == input::Format::kTree && !options.flags.has("format"))
    finding.flags.SetFormat(input::Format::kTree);
  const bool database = input::Dataset::NamesADatabase(name);
  if ((database || input::NamesABucket(name)) && !options.against) {
    return absl::InvalidArgumentError(
        absl::StrCat("a manifest alone makes no connection; name the ",
                     database ? "database" : "bucket's URL", " with --against"));
  }
  CURVESUM_ASSIGN_OR_RETURN(
      finding.file, options.before_opening ? options.before_opening(name) : input::FileOptions());
  finding.control = options.control;
  if (database) return input::Dataset::Find(name, finding);
  CURVESUM_RETURN_IF_ERROR(RefuseIfFormatIsInDoubt(name, entry, options));
  return input::Dataset::AtPath(name, std::move(finding));
}

// It gives the operand with the user's flags.
using Opener = std::function<absl::StatusOr<Operand>(const std::string& name)>;

// A stored digest of a file's lines says nothing about the log beside a database.
void NoteLogBeside(const std::string& path, Verdict& verdict) {
  std::error_code error;
  if (std::filesystem::file_size(path + "-wal", error) > 0 && !error)
    verdict.not_compared.push_back({"log", path + "-wal", true});
}

// One reading of all that an entry stands for.
struct EntryCheck {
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
      CURVESUM_ASSIGN_OR_RETURN(const Job job, JobFor(name));
      for (const TablePair& table : job.tables()) {
        CURVESUM_ASSIGN_OR_RETURN(const Operand operand, job.Open(table));
        is_table = operand.flags.options().is_table();
        const DigestOptions digesting = {
            .threads = options.threads,
            .per_column = is_table && entry.summary.has_column_digests()};
        const auto other_side = std::span(entry.summary.columns)
                                    .first(options.against ? entry.summary.columns.size() : 0);
        CURVESUM_ASSIGN_OR_RETURN(const DigestResult part,
                                  DigestOperand(operand, empty, digesting, other_side));
        std::ranges::copy(part.warnings, std::back_inserter(verdict.warnings));
        std::ranges::copy(part.not_compared, std::back_inserter(verdict.not_compared));
        can_be_narrowed |= part.can_be_narrowed || (job.tables().size() > 1 && operand.table->late);
        CURVESUM_RETURN_IF_ERROR(total.Add(part.total));
      }
    }
    return total.summary();
  }

  absl::StatusOr<Job> JobFor(const std::string& name) {
    CURVESUM_ASSIGN_OR_RETURN(Operand operand, open(name));
    if (entry.flags) {
      absl::StatusOr<input::Flags> flags =
          options.against ? InheritFlags(operand, *entry.flags) : *entry.flags;
      if (!flags.ok()) return At(input::InputName(name), flags.status());
      std::ranges::copy(HiddenBySql(*entry.flags, options.flags),
                        std::back_inserter(verdict.not_compared));
      operand.flags = *std::move(flags);
    }
    if (narrow) operand.flags.Set("narrow");
    CURVESUM_ASSIGN_OR_RETURN(Job job, Job::Of(std::move(operand)));
    const input::Flags& flags = job.operands()[1].flags;
    if (!flags.has("format")) NoteLogBeside(name, verdict);
    std::ranges::copy(job.not_compared(), std::back_inserter(verdict.not_compared));
    if (job.tables().size() == 1) return job;
    if (entry.flags && !flags.is_on("narrow")) {
      return At(
          input::InputName(name),
          absl::InvalidArgumentError(
              "it has several tables, and the digest does not say which; add #TABLE to the URL"));
    }
    verdict.not_compared.push_back({"the", "table that each row is in", true});
    return job;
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

void Compare(const MultisetSum& empty, EntryCheck& check) {
  Verdict& verdict = check.verdict;
  absl::StatusOr<Summary> summary = check.DigestAll(empty);
  if (!summary.ok()) {
    verdict.kind = Verdict::Kind::kUnreadable;
    verdict.error = summary.status();
    return;
  }
  const ManifestEntry& entry = check.entry;
  const Summary& expected = entry.summary;
  const Summary& found = verdict.found.emplace(*std::move(summary));
  const bool table = entry.flags && entry.flags->options().is_table() && check.is_table;
  const bool match = found.digest == expected.digest &&
                     (!table || found.elements > 0 || EmptyTablesMatch(expected, found, verdict));
  verdict.kind = match ? Verdict::Kind::kMatch : Verdict::Kind::kMismatch;
  if (!match && entry.flags) verdict.differences = ExplainMismatch(expected, found, table);
}

absl::StatusOr<Verdict> CheckNamed(const ManifestEntry& entry, const CheckOptions& options,
                                   std::vector<std::string> names, const Opener& open) {
  const Verdict missing = {Verdict::Kind::kMissing, std::move(names)};
  if (missing.paths.empty()) {
    return absl::InvalidArgumentError("the digest has no file name; name one with --against");
  }
  const bool own_domain = entry.flags && !(options.against && options.flags.has("domain"));
  const std::string domain = (own_domain ? *entry.flags : options.flags).options().domain;
  CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty,
                            MultisetSum::Create(entry.summary.digest.suite(), {.domain = domain}));
  if (options.ignore_missing && std::ranges::all_of(missing.paths, IsMissingFile)) return missing;

  EntryCheck whole = {entry, options, open, missing};
  Compare(empty, whole);
  const bool may_help =
      whole.verdict.kind == Verdict::Kind::kUnreadable
          ? options.flags.format() == input::Format::kPgText && !options.against
          : whole.verdict.kind == Verdict::Kind::kMismatch && whole.can_be_narrowed;
  if (entry.flags || !may_help) return whole.verdict;
  // A plain line does not say which release wrote it.
  EntryCheck narrow = {entry, options, open, missing, /*narrow=*/true};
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
  if (entry != nullptr && entry->flags) json["expected"]["elements"] = entry->summary.elements;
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
  return CheckNamed(entry, options, std::move(names),
                    [&](const std::string& name) -> absl::StatusOr<Operand> {
                      absl::StatusOr<std::unique_ptr<input::Dataset>> dataset =
                          FindNamed(options.against.value_or(name), entry, options);
                      if (!dataset.ok()) return At(input::InputName(name), dataset.status());
                      return OperandOf(*std::move(dataset), options.flags);
                    });
}

absl::StatusOr<Verdict> CheckEntry(const ManifestEntry& entry, const CheckOptions& options,
                                   const Job& job, const TablePair& table) {
  const absl::StatusOr<Operand> operand = job.Open(table);
  const std::string name =
      operand.ok() ? operand->name : job.operands()[1].name + input::FragmentFor(table.name);
  return CheckNamed(entry, options, {name}, [&](const std::string&) { return operand; });
}

}  // namespace curvesum::verify
