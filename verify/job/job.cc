#include "curvesum/verify/job/job.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "curvesum/base/status.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/job/formats.h"
#include "curvesum/verify/job/table_flags.h"

namespace curvesum::verify {
namespace {

using Kind = input::DatasetInfo::Kind;

constexpr std::string_view kNeedsOneTable =
    "this needs one table: add #TABLE to the URL, or pass --query";

absl::Status AtOperand(const Operand& operand, const absl::Status& status) {
  return status.ok() ? status : At(input::InputName(operand.name), status);
}

absl::Status Refusal(const Operand& operand, std::string_view why) {
  return AtOperand(operand, absl::InvalidArgumentError(why));
}

bool StandsForTables(const Operand& operand) {
  const Kind kind = operand.side.info.kind;
  return (kind == Kind::kDatabase || kind == Kind::kSketches) && !operand.flags.has("query");
}

bool MayBeSplit(const Operand& operand) {
  return operand.side.info.kind == Kind::kFolder &&
         operand.flags.format() != input::Format::kTree && !operand.flags.is_on("one_table");
}

// Whether a folder holds a table in each file, as far as it and its flags say.
bool HoldsSeparateTables(const Operand& operand) {
  const input::Flags& flags = operand.flags;
  return MayBeSplit(operand) && operand.side.info.separate_files &&
         (flags.has("format") ? flags.options().is_table()
                              : operand.side.info.all_are_tables || flags.has("tables") ||
                                    flags.has("exclude_tables"));
}

absl::Status Resolve(Operand& operand) {
  absl::StatusOr<input::Flags> flags = ResolveFlags(operand);
  CURVESUM_RETURN_IF_ERROR(AtOperand(operand, flags.status()));
  operand.flags = *std::move(flags);
  return absl::OkStatus();
}

// For a diff in which the other side has many tables.
absl::Status RequireTables(const Operand& own, const Operand& other) {
  if (StandsForTables(own) || MayBeSplit(own)) return absl::OkStatus();
  if (own.side.sketch && !own.side.sketch->is_table) {
    return Refusal(own,
                   "it is a sketch of lines, and the other side has tables; for the lines of a "
                   "database's file, pass --format lines");
  }
  return Refusal(other,
                 "it stands for all its tables, but the other side is one; add #TABLE to its URL, "
                 "pass a query, or sketch a folder with --one-table");
}

}  // namespace

absl::StatusOr<Job> Job::Of(Operand operand, Expand expand) {
  const bool by_files = expand == Expand::kDatabasesAndFolders && HoldsSeparateTables(operand);
  if (!by_files) CURVESUM_RETURN_IF_ERROR(Resolve(operand));
  Job job(std::move(operand));
  const Operand& own = job.operands_[1];
  job.alone_ = true;
  if (!by_files && !StandsForTables(own)) {
    if (own.flags.has("tables")) return Refusal(own, "--tables goes with a URL that has no #table");
    return job;
  }
  if (expand == Expand::kNothing) return Refusal(own, kNeedsOneTable);
  const bool narrow = own.flags.is_on("narrow");
  CURVESUM_RETURN_IF_ERROR(job.ListAlone(narrow));
  job.tables_ = {{}, job.lists_[1].not_compared};
  for (size_t i = 0; i < job.lists_[1].tables.size(); ++i) {
    const input::TableOutline& table = job.lists_[1].tables[i];
    if (table.late && narrow && !own.flags.has("tables")) {
      job.tables_.not_compared.push_back({"table", table.name, true});
    } else {
      job.tables_.pairs.push_back({table.name, {std::nullopt, i}});
    }
  }
  if (job.tables().empty())
    return Refusal(own, by_files ? "it has no tables" : "it has no tables that this user can see");
  return job;
}

absl::StatusOr<Job> Job::Of(std::array<Operand, 2> operands, std::vector<std::string> key) {
  Job job(std::move(operands[1]));
  job.operands_[0] = std::move(operands[0]);
  job.key_ = std::move(key);
  const std::vector<Operand>& both = job.operands_;
  for (const Operand& operand : both) {
    if (operand.side.info.kind == Kind::kSketches && !StandsForTables(operand))
      return Refusal(operand,
                     "it holds the sketches of a database's tables, so --query does not apply");
  }
  if (std::ranges::none_of(both, StandsForTables) &&
      (!job.is_of_folders() || std::ranges::none_of(both, HoldsSeparateTables)))
    return job;
  for (const size_t side : {0, 1})
    CURVESUM_RETURN_IF_ERROR(RequireTables(both[side], both[1 - side]));
  for (const size_t side : {0, 1}) CURVESUM_RETURN_IF_ERROR(job.ListTables(side));
  for (const size_t side : {0, 1})
    CURVESUM_RETURN_IF_ERROR(job.RequireComplete(side, job.lists_[1 - side].narrow));
  std::vector<input::TableOutline> all = job.lists_[0].tables;
  all.insert(all.end(), job.lists_[1].tables.begin(), job.lists_[1].tables.end());
  // The key has the names that the columns have after either side's renames.
  input::Flags renames;
  for (const Operand& operand : both)
    CURVESUM_RETURN_IF_ERROR(renames.Add(*input::FlagNamed("rename"), operand.flags["rename"]));
  CURVESUM_RETURN_IF_ERROR(RequireKnownNames(all, renames, job.key_));
  for (const Operand& operand : both)
    CURVESUM_RETURN_IF_ERROR(RequireKnownNames(all, operand.flags));
  if (all.empty())
    return absl::InvalidArgumentError("neither side has a table that this user can see");
  job.tables_ = PairTables(job.lists_);
  return job;
}

absl::StatusOr<Job> Job::Of(input::TableList stored, Operand database) {
  Job job(std::move(database));
  CURVESUM_RETURN_IF_ERROR(job.ListAlone(stored.narrow));
  job.lists_[0] = std::move(stored);
  job.tables_ = PairTables(job.lists_);
  return job;
}

bool Job::is_of_folders() const { return std::ranges::all_of(operands_, MayBeSplit); }

absl::StatusOr<Operand> Job::Open(const TablePair& table) const {
  if (!many_) return operands_[1];
  CURVESUM_ASSIGN_OR_RETURN(Operand operand, TableOf(1, table));
  CURVESUM_RETURN_IF_ERROR(Resolve(operand));
  return operand;
}

absl::StatusOr<Comparison> Job::OpenBoth(const TablePair& table) const {
  Comparison given = {{operands_[0], operands_[1]}, key_};
  if (many_) {
    for (const size_t side : {0, 1}) {
      CURVESUM_ASSIGN_OR_RETURN(given.operands[side], TableOf(side, table));
    }
    given.key = KeyOfTable(key_, given.operands[0].flags, *given.operands[0].table);
  }
  Comparison resolved = given;
  for (const size_t side : {0, 1}) {
    absl::StatusOr<input::Flags> flags =
        ResolveFlags(given.operands[side], given.operands[1 - side]);
    CURVESUM_RETURN_IF_ERROR(AtOperand(given.operands[side], flags.status()));
    resolved.operands[side].flags = *std::move(flags);
  }
  return resolved;
}

absl::StatusOr<Operand> Job::OpenTheOnlyTable() const {
  return tables().size() == 1 ? Open(tables().front()) : Refusal(operands_[1], kNeedsOneTable);
}

absl::Status Job::ListTables(size_t side) {
  Operand& operand = operands_[side];
  operand.name = input::WithoutSecrets(operand.name);
  many_ = true;
  absl::StatusOr<input::TableList> list = operand.side.tables->Tables();
  CURVESUM_RETURN_IF_ERROR(AtOperand(operand, list.status()));
  lists_[side] = *std::move(list);
  if (MayBeSplit(operand)) AssumeNamedColumns(lists_[side].tables, operand.flags, key_);
  return absl::OkStatus();
}

// Fails if the list may lack tables, unless what it is compared with may lack them too.
absl::Status Job::RequireComplete(size_t side, bool against_narrow) {
  input::TableList& list = lists_[side];
  if (list.incomplete.empty()) return absl::OkStatus();
  if (!against_narrow)
    return AtOperand(operands_[side], absl::PermissionDeniedError(list.incomplete));
  list.not_compared.push_back({"any", "tables that this user cannot see", true});
  return absl::OkStatus();
}

absl::Status Job::ListAlone(bool against_narrow) {
  CURVESUM_RETURN_IF_ERROR(ListTables(1));
  CURVESUM_RETURN_IF_ERROR(RequireComplete(1, against_narrow));
  return AtOperand(operands_[1], RequireKnownNames(lists_[1].tables, operands_[1].flags));
}

absl::StatusOr<Operand> Job::TableOf(size_t side, const TablePair& table) const {
  const Operand& whole = operands_[side];
  const input::TableOutline& outline = lists_[side].tables[*table.indexes[side]];
  Operand part = {whole.name + outline.suffix, FlagsOfTable(whole.flags, outline), {}, outline};
  // The digests of a database store its choice of tables, so that a check can make the same.
  if (!alone_ || outline.is_file)
    part.flags.EraseIf(
        [](const input::Flag& flag) { return flag.group == input::Flag::Group::kSeveralTables; });
  absl::StatusOr<Side> found = whole.side.tables->Table(outline.name);
  CURVESUM_RETURN_IF_ERROR(AtOperand(part, found.status()));
  part.side = *std::move(found);
  return part;
}

}  // namespace curvesum::verify
