#include "curvesum/verify/job/job.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/job/formats.h"

namespace curvesum::verify {
namespace {

using Kind = input::DatasetInfo::Kind;

constexpr std::string_view kNeedsOneTable =
    "this needs one table: add #TABLE to the URL, or pass --query";

constexpr std::string_view kNoTableLeft = "--tables and --exclude-tables leave no table";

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

absl::Status RequireSidesFor(const DiffOptions& options, const std::vector<Operand>& sides) {
  if (options.settle && !options.live)
    return absl::InvalidArgumentError("--settle goes with --live");
  for (const Operand& side : sides) {
    const bool is_copy = &side == &sides.back();
    const Kind kind = side.side.info.kind;
    if (options.live && !side.side.info.is_database())
      return Refusal(side, "--live needs a database on each side, and this is none");
    if (options.sql && (side.side.sketch || kind == Kind::kSketches))
      return Refusal(side, "--sql needs the rows of both sides, and a sketch has none");
    if (options.sql && is_copy && !side.side.info.is_database())
      return Refusal(
          side,
          "--sql repairs the right side, which must be a database of PostgreSQL, MySQL or SQLite");
    if ((options.live || (options.sql && is_copy)) && side.flags.has("query"))
      return Refusal(
          side, absl::StrCat(options.live ? "--live" : "--sql", " needs a table, and not --query; ",
                             options.live ? "shape its rows with --where and --expr"
                                          : "choose its rows with --where"));
  }
  return absl::OkStatus();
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
  CURVESUM_RETURN_IF_ERROR(job.BindOwnFlags());
  if (job.tables().empty() && IsNarrowed(own.flags)) return Refusal(own, kNoTableLeft);
  if (job.tables().empty())
    return Refusal(own, by_files ? "it has no tables" : "it has no tables that this user can see");
  return job;
}

absl::StatusOr<Job> Job::Of(std::array<Operand, 2> operands, DiffArguments arguments) {
  Job job(std::move(operands[1]));
  job.operands_[0] = std::move(operands[0]);
  job.options_ = arguments.options();
  const std::vector<Operand>& both = job.operands_;
  for (const Operand& operand : both) {
    if (job.options_.schema && !operand.side.info.is_database())
      return Refusal(operand, "--schema needs a database on each side, and this is none");
    if (operand.side.info.kind == Kind::kSketches && !StandsForTables(operand))
      return Refusal(operand,
                     "it holds the sketches of a database's tables, so --query does not apply");
  }
  CURVESUM_RETURN_IF_ERROR(RequireSidesFor(job.options_, both));
  if (std::ranges::any_of(both, StandsForTables) ||
      (job.is_of_folders() && std::ranges::any_of(both, HoldsSeparateTables))) {
    CURVESUM_RETURN_IF_ERROR(job.PairBothLists(std::move(arguments)));
  } else if (!arguments.sections.empty() || !job.options_.table_renames.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        arguments.sections.empty() ? "--rename-table needs" : "the [table.NAME] sections need",
        " whole databases or folders; name those, and choose a table with --tables"));
  }
  return job;
}

absl::StatusOr<Job> Job::Of(input::TableList stored, Operand database,
                            const TableRenames& renames) {
  Job job(std::move(database));
  job.lists_[0] = std::move(stored);
  CURVESUM_RETURN_IF_ERROR(job.ListAlone(job.lists_[0].narrow));
  CURVESUM_ASSIGN_OR_RETURN(job.tables_,
                            PairTables(job.lists_, renames, !IsNarrowed(job.operands_[1].flags)));
  CURVESUM_RETURN_IF_ERROR(job.BindOwnFlags());
  if (job.tables().empty()) return absl::InvalidArgumentError(kNoTableLeft);
  return job;
}

std::string Job::OtherNameOf(const TablePair& table) const {
  if (!many_ || !table.indexes[0] || !table.indexes[1]) return "";
  const std::string& name = lists_[1].tables[*table.indexes[1]].name;
  const bool alike =
      absl::EqualsIgnoreCase(name, table.name) || absl::EndsWithIgnoreCase(table.name, "." + name);
  return alike ? "" : name;
}

bool Job::is_of_folders() const { return std::ranges::all_of(operands_, MayBeSplit); }

absl::StatusOr<Operand> Job::Open(const TablePair& table) const {
  if (!many_) return operands_[1];
  CURVESUM_ASSIGN_OR_RETURN(Operand operand, TableOf(1, table));
  CURVESUM_RETURN_IF_ERROR(Resolve(operand));
  return operand;
}

absl::StatusOr<Comparison> Job::OpenBoth(const TablePair& table) const {
  Comparison given = {{operands_[0], operands_[1]},
                      many_ ? arguments_.OptionsOf(table, lists_) : options_};
  if (many_) {
    for (const size_t side : {0, 1}) {
      CURVESUM_ASSIGN_OR_RETURN(given.operands[side], TableOf(side, table));
    }
  }
  Comparison resolved = given;
  for (const size_t side : {0, 1}) {
    absl::StatusOr<input::Flags> flags =
        ResolveFlags(given.operands[side], given.operands[1 - side]);
    CURVESUM_RETURN_IF_ERROR(AtOperand(given.operands[side], flags.status()));
    // A sketch does not say whether its own sequences were behind.
    if (flags->format() == input::Format::kDatabase && !given.operands[1 - side].side.sketch)
      flags->Set("with_rules");
    if (options_.live || options_.sql) flags->Set("with_layout");
    if (options_.sql) flags->Set("exact");
    resolved.operands[side].flags = *std::move(flags);
  }
  return resolved;
}

absl::Status Job::RequireAbsent(const TablePair& table) const {
  const size_t side = table.indexes[0] ? 1 : 0;
  if (!lists_[side].may_hide) return absl::OkStatus();
  return AtOperand(operands_[side],
                   absl::PermissionDeniedError(absl::StrCat(
                       "it has no table ", Quoted(table.name),
                       " that this user can see, but may hide one; grant SELECT on it")));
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
  return RequireComplete(1, against_narrow);
}

absl::Status Job::BindOwnFlags() {
  const Operand& own = operands_[1];
  return AtOperand(own, arguments_.Bind({.given = {.own = {{{}, own.flags}}}}, lists_, tables()));
}

absl::Status Job::PairBothLists(DiffArguments arguments) {
  for (const size_t side : {0, 1}) {
    const Operand& own = operands_[side];
    CURVESUM_RETURN_IF_ERROR(RequireTables(own, operands_[1 - side]));
    // A flag that suits no table is said once.
    if (own.side.info.kind == Kind::kDatabase)
      CURVESUM_RETURN_IF_ERROR(AtOperand(own, ResolveFlags(own, operands_[1 - side]).status()));
  }
  for (const size_t side : {0, 1}) CURVESUM_RETURN_IF_ERROR(ListTables(side));
  for (const size_t side : {0, 1})
    CURVESUM_RETURN_IF_ERROR(RequireComplete(side, lists_[1 - side].narrow));
  const bool whole = std::ranges::none_of(operands_, IsNarrowed, &Operand::flags);
  CURVESUM_ASSIGN_OR_RETURN(tables_, PairTables(lists_, options_.table_renames, whole));
  CURVESUM_RETURN_IF_ERROR(arguments_.Bind(std::move(arguments), lists_, tables()));
  if (!tables().empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(whole ? "neither side has a table that this user can see"
                                          : kNoTableLeft);
}

absl::StatusOr<Operand> Job::TableOf(size_t side, const TablePair& table) const {
  const Operand& whole = operands_[side];
  const input::TableOutline& outline = lists_[side].tables[*table.indexes[side]];
  Operand part = {
      whole.name + outline.suffix, arguments_.FlagsOf(side, table, lists_), {}, outline};
  // The digests of a database store its choice of tables, so that a check can make the same.
  for (const auto& [flag, words] : whole.flags.values()) {
    if (alone_ && !outline.is_file && flag->chooses_tables()) part.flags.Set(*flag, words);
  }
  absl::StatusOr<Side> found = whole.side.tables->Table(outline.name);
  CURVESUM_RETURN_IF_ERROR(AtOperand(part, found.status()));
  part.side = *std::move(found);
  return part;
}

}  // namespace curvesum::verify
