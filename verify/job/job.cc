#include "curvesum/verify/job/job.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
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

bool IsNarrowed(const input::Flags& flags) {
  return flags.has("tables") || flags.has("exclude_tables");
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

absl::StatusOr<Job> Job::Of(std::array<Operand, 2> operands, DiffArguments arguments) {
  Job job(std::move(operands[1]));
  job.operands_[0] = std::move(operands[0]);
  job.options_ = arguments.options();
  job.arguments_ = std::move(arguments);
  const std::vector<Operand>& both = job.operands_;
  for (const Operand& operand : both) {
    const Kind kind = operand.side.info.kind;
    if (job.options_.schema && kind != Kind::kTable && kind != Kind::kDatabase)
      return Refusal(operand, "--schema needs a database on each side, and this is none");
    if (kind == Kind::kSketches && !StandsForTables(operand))
      return Refusal(operand,
                     "it holds the sketches of a database's tables, so --query does not apply");
  }
  if (std::ranges::any_of(both, StandsForTables) ||
      (job.is_of_folders() && std::ranges::any_of(both, HoldsSeparateTables))) {
    CURVESUM_RETURN_IF_ERROR(job.PairBothLists());
  } else if (!job.arguments_.sections.empty() || !job.options_.table_renames.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        job.arguments_.sections.empty() ? "--rename-table needs" : "the [table.NAME] sections need",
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
  Comparison given = {{operands_[0], operands_[1]}, many_ ? arguments_.defaults : options_};
  if (many_) {
    for (const size_t side : {0, 1}) {
      CURVESUM_ASSIGN_OR_RETURN(given.operands[side], TableOf(side, table));
    }
    const TableScope scope = ScopeOf(0, table);
    for (const DiffFlags* layer : LayersOf(table))
      KeyFlagsOfTable({layer->words}, scope).ApplyTo(given.options);
  }
  Comparison resolved = given;
  for (const size_t side : {0, 1}) {
    absl::StatusOr<input::Flags> flags =
        ResolveFlags(given.operands[side], given.operands[1 - side]);
    CURVESUM_RETURN_IF_ERROR(AtOperand(given.operands[side], flags.status()));
    // A sketch does not say whether its own sequences were behind.
    if (flags->format() == input::Format::kDatabase && !given.operands[1 - side].side.sketch)
      flags->Set("with_rules");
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
  const Operand& operand = operands_[1];
  arguments_.given.own[1] = operand.flags;
  const std::vector<NamedColumn> named = ColumnsNamedBy(operand.flags);
  if (MayBeSplit(operand)) AssumeNamedColumns(lists_[1].tables, named, {});
  std::vector<TableScope> all;
  for (const input::TableOutline& table : lists_[1].tables)
    all.emplace_back(TableScope{&table}).AddRenames(operand.flags["rename"]);
  CURVESUM_RETURN_IF_ERROR(AtOperand(operand, RequireKnownColumns(all, named, operand.flags)));
  for (const input::TableOutline& stored : lists_[0].tables) all.push_back({&stored});
  return AtOperand(operand, RequireKnownTables(all, operand.flags));
}

absl::Status Job::PairBothLists() {
  for (const size_t side : {0, 1})
    CURVESUM_RETURN_IF_ERROR(RequireTables(operands_[side], operands_[1 - side]));
  for (const size_t side : {0, 1}) CURVESUM_RETURN_IF_ERROR(ListTables(side));
  for (const size_t side : {0, 1})
    CURVESUM_RETURN_IF_ERROR(RequireComplete(side, lists_[1 - side].narrow));
  const bool whole = std::ranges::none_of(operands_, IsNarrowed, &Operand::flags);
  CURVESUM_ASSIGN_OR_RETURN(tables_, PairTables(lists_, options_.table_renames, whole));
  CURVESUM_RETURN_IF_ERROR(PlaceSections());
  CURVESUM_RETURN_IF_ERROR(RequireKnownNames());
  if (lists_[0].tables.empty() && lists_[1].tables.empty())
    return absl::InvalidArgumentError("neither side has a table that this user can see");
  return absl::OkStatus();
}

// Finds the table that each section of the config file is about, by either side's name for it.
absl::Status Job::PlaceSections() {
  for (const auto& [name, flags] : arguments_.sections) {
    const TablePair* found = nullptr;
    for (const size_t side : {0, 1}) {
      std::vector<std::string> names;
      for (const input::TableOutline& table : lists_[side].tables) names.push_back(table.name);
      const std::optional<size_t> index = PairNames({&name, 1}, names).partners[0];
      if (!index || (found != nullptr && names[*index] != name) ||
          (found != nullptr && found->name == name))
        continue;
      const auto pair = std::ranges::find(
          tables(), index, [&](const TablePair& each) { return each.indexes[side]; });
      if (pair != tables().end()) found = &*pair;
    }
    const std::string place = absl::StrCat("the config file's section for ", Quoted(name));
    if (found == nullptr && WouldChoose(operands_[0].flags, name))
      return absl::NotFoundError(place + " is about no table");
    if (found != nullptr && !sections_.emplace(found->name, name).second)
      return absl::InvalidArgumentError(place + " is the second for its table");
  }
  return absl::OkStatus();
}

absl::Status Job::RequireKnownNames() {
  const auto named_by = [](const DiffFlags& layer, size_t side) {
    std::vector<NamedColumn> named = ColumnsNamedBy(layer.OfSide(side));
    std::ranges::copy(ColumnsNamedBy(layer), std::back_inserter(named));
    return named;
  };
  for (const size_t side : {0, 1}) {
    if (!MayBeSplit(operands_[side])) continue;
    for (const DiffFlags* layer : {&arguments_.config, &arguments_.given})
      AssumeNamedColumns(lists_[side].tables, named_by(*layer, side), lists_[1 - side].tables);
    for (const TablePair& table : tables()) {
      if (!table.indexes[side] || !sections_.contains(table.name)) continue;
      AssumeNamedColumns({&lists_[side].tables[*table.indexes[side]], 1},
                         named_by(*LayersOf(table)[1], side), {});
    }
  }

  std::vector<TableScope> all;
  for (const TablePair& table : tables()) {
    const size_t first = all.size();
    for (const size_t side : {0, 1}) {
      if (table.indexes[side]) all.push_back(ScopeOf(side, table));
    }
    for (size_t side = 0; side < 2 && sections_.contains(table.name); ++side) {
      CURVESUM_RETURN_IF_ERROR(At("the config file's section for " + Quoted(sections_[table.name]),
                                  RequireKnownColumns(std::span(all).subspan(first),
                                                      named_by(*LayersOf(table)[1], side), {})));
    }
  }
  for (const size_t side : {0, 1}) {
    const input::Flags& choice = operands_[side].flags;
    CURVESUM_RETURN_IF_ERROR(RequireKnownTables(all, arguments_.FlagsOf(side)));
    CURVESUM_RETURN_IF_ERROR(RequireKnownColumns(all, named_by(arguments_.given, side), choice));
    // A config file is for all the tables, and the command line may choose a few.
    if (IsNarrowed(arguments_.given.OfSide(side))) continue;
    CURVESUM_RETURN_IF_ERROR(
        At("the config file", RequireKnownColumns(all, named_by(arguments_.config, side), choice)));
  }
  return absl::OkStatus();
}

std::vector<const DiffFlags*> Job::LayersOf(const TablePair& table) const {
  const auto section = sections_.find(table.name);
  if (section == sections_.end()) return {&arguments_.config, &arguments_.given};
  return {&arguments_.config, &arguments_.sections.at(section->second), &arguments_.given};
}

TableScope Job::ScopeOf(size_t side, const TablePair& table) const {
  TableScope scope = {&lists_[side].tables[*table.indexes[side]]};
  if (table.indexes[1 - side]) scope.other = &lists_[1 - side].tables[*table.indexes[1 - side]];
  for (const DiffFlags* layer : LayersOf(table)) {
    scope.AddRenames(layer->shared["rename"]);
    scope.AddRenames(layer->own[side]["rename"]);
  }
  return scope;
}

absl::StatusOr<Operand> Job::TableOf(size_t side, const TablePair& table) const {
  const Operand& whole = operands_[side];
  const TableScope scope = ScopeOf(side, table);
  const input::TableOutline& outline = *scope.own;
  Operand part = {whole.name + outline.suffix, {}, {}, outline};
  for (const DiffFlags* layer : LayersOf(table))
    part.flags.Override(FlagsOfTable(layer->OfSide(side), scope));
  if (outline.is_file) part.flags.Set("allow_empty");
  // An export may lack the very columns that are left out of its table.
  if (outline.is_file && scope.other != nullptr && !scope.other->is_file)
    part.flags.Set("may_be_absent", part.flags["exclude_columns"]);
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
