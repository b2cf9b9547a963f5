#include "curvesum/verify/repair/plan.h"

#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/status.h"
#include "curvesum/record/spell_digits.h"
#include "curvesum/record/spelling.h"
#include "curvesum/verify/repair/order.h"
#include "curvesum/verify/repair/row_change.h"
#include "curvesum/verify/repair/statements.h"
#include "curvesum/verify/repair/target.h"
#include "curvesum/verify/repair/values.h"
#include "curvesum/verify/sql/dialect.h"

namespace curvesum::verify {
namespace {

using ChangeKind = RowChange::Kind;

// With the stack of the search, if all are in one chain.
constexpr size_t kBytesOfADependency = 32;
constexpr size_t kBytesOfABoundChange = 64;

// A row with a NULL among its values is free of the constraint. A collation may ignore padding.
std::optional<uint64_t> FactOf(char what, const Target& target, const Constraint& constraint,
                               const SqlRow& row) {
  if (row.empty()) return std::nullopt;
  std::string fact = what + constraint.identity;
  for (const size_t column : constraint.columns) {
    if (!row[column]) return std::nullopt;
    absl::StrAppend(&fact, "\n",
                    absl::StripTrailingAsciiWhitespace(*target.Folded(column, row[column])));
  }
  return std::hash<std::string>()(fact);
}

// The facts are that a unique value is free, that a parent exists, and that its children have left.
std::vector<Dependency> DependenciesOf(const Target& target, const RowChange& change,
                                       uint32_t number) {
  std::vector<Dependency> all;
  for (size_t i = 0; i < target.constraints.size(); ++i) {
    const Constraint& constraint = target.constraints[i];
    const auto is_kept = [&](size_t column) {
      return target.Keeps(column, change.before, change.after);
    };
    if (change.kind == ChangeKind::kUpdate && std::ranges::all_of(constraint.columns, is_kept))
      continue;
    const bool is_unique = constraint.kind == Constraint::Kind::kUnique;
    const bool is_parent = constraint.kind == Constraint::Kind::kParent;
    if (const std::optional<uint64_t> fact =
            FactOf(is_unique ? 'f' : 'l', target, constraint, change.before))
      all.push_back({*fact, number, static_cast<uint16_t>(i), is_parent});
    if (const std::optional<uint64_t> fact =
            FactOf(is_unique ? 'f' : 'e', target, constraint, change.after))
      all.push_back({*fact, number, static_cast<uint16_t>(i), !is_parent});
  }
  return all;
}

// A value that the column can hold and is unlikely to have, for the time of a swap.
std::optional<SqlValue> Placeholder(const Target& target, const ComparedColumn& column,
                                    int64_t number) {
  // A real row may well have the very largest.
  std::vector<std::string> spellings;
  for (const int64_t most : {2'147'483'000, 8'388'000, 32'700, 990, 125, 98})
    spellings.push_back(absl::StrCat(column.layout.counts ? -1 - number : most - number));
  if (column.layout.counts) spellings.emplace_back("0");
  std::string day(record::kSpellingRoom, ' ');
  day.resize(record::WriteTimestamp(86400 * (24'800 - number % 24'000), "", day.data()) -
             day.data());
  const std::string uuid = absl::StrFormat("ffffffff-ffff-ffff-ffff-%012x", number);
  spellings.insert(spellings.end(), {uuid, uuid.substr(20), day, day.substr(0, 10),
                                     absl::StrFormat("~%x", number), "~"});
  for (std::string& spelling : spellings) {
    SqlValue value = {std::move(spelling)};
    if (target.dialect->Literal(column, value).ok()) return value;
  }
  return std::nullopt;
}

std::vector<size_t> NullableAmong(const Target& target, const Constraint& constraint) {
  std::vector<size_t> columns;
  std::ranges::copy_if(constraint.columns, std::back_inserter(columns), [&](size_t column) {
    return target.nullable[column] && !target.columns[column].layout.generated;
  });
  return columns;
}

// New values by which a row lets go of what the constraint has for it. None if there are none.
std::map<size_t, SqlCell> WayOut(const Target& target, const Constraint& constraint,
                                 uint32_t& placeholders) {
  std::map<size_t, SqlCell> values;
  const std::vector<size_t> nullable = NullableAmong(target, constraint);
  for (const size_t column : nullable) values[column] = std::nullopt;
  if (!values.empty() || constraint.kind != Constraint::Kind::kUnique) return values;
  for (const size_t column : constraint.columns) {
    const auto binds_it = [&](const Constraint& other) {
      return other.kind == Constraint::Kind::kChild &&
             std::ranges::count(other.columns, column) != 0;
    };
    const ComparedColumn& own = target.columns[column];
    if (own.layout.generated || own.layout.fixed ||
        std::ranges::any_of(target.constraints, binds_it))
      continue;
    if (std::optional<SqlValue> value = Placeholder(target, own, placeholders)) {
      ++placeholders;
      return {{column, std::move(value)}};
    }
  }
  return values;
}

}  // namespace

uint32_t Plan::AddTarget(Target target) {
  targets_.push_back(std::move(target));
  return targets_.size() - 1;
}

absl::Status Plan::Add(const RowChange& change) {
  const Target& target = targets_[change.table];
  std::string bytes;
  change.AppendTo(bytes);
  // If a table has one key and no other, it is enough that deletes come first and inserts last.
  const bool is_plain = change.kind == ChangeKind::kCheck || change.kind == ChangeKind::kVerify ||
                        (change.kind != ChangeKind::kUpdate && target.layout.foreign_keys.empty() &&
                         target.constraints.size() <= 1);
  const std::vector<Dependency> own =
      is_plain ? std::vector<Dependency>() : DependenciesOf(target, change, ends_.size());
  if (own.empty()) return free_.Append(static_cast<size_t>(change.kind), '\0', bytes);

  if ((dependencies_.size() + own.size()) * kBytesOfADependency +
          ends_.size() * kBytesOfABoundChange >
      memory_.total / 2) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "more than ", ends_.size(),
        " changes have to be put in order for unique and foreign keys; raise --max-memory"));
  }
  if (!bound_) {
    CURVESUM_ASSIGN_OR_RETURN(bound_, OpenTemporaryFile());
  }
  if (!WriteAll(bound_.number(), bytes))
    return absl::ErrnoToStatus(errno, "cannot write a temporary file (see TMPDIR)");
  ends_.push_back((ends_.empty() ? 0 : ends_.back()) + bytes.size());
  kinds_.push_back(change.kind);
  dependencies_.insert(dependencies_.end(), own.begin(), own.end());
  return absl::OkStatus();
}

absl::Status Plan::WriteIn(const RowChange& change, StatementWriter& writer, bool is_ours) const {
  const Target& target = targets_[change.table];
  const absl::Status status = writer.Write(target, change, is_ours);
  return absl::IsInvalidArgument(status) ? At(target.shown, status) : status;
}

absl::Status Plan::WriteFree(ChangeKind kind, StatementWriter& writer) const {
  return free_.Read(static_cast<size_t>(kind), [&](std::string_view entries) {
    while (!entries.empty()) {
      entries.remove_prefix(1);
      CURVESUM_RETURN_IF_ERROR(WriteIn(RowChange::Take(entries), writer));
    }
    return absl::OkStatus();
  });
}

// As it stands after any early step.
absl::StatusOr<RowChange> Plan::Bound(uint32_t number) const {
  const uint64_t start = number == 0 ? 0 : ends_[number - 1];
  std::string bytes(ends_[number] - start, '\0');
  if (pread(bound_.number(), bytes.data(), bytes.size(), static_cast<off_t>(start)) !=
      std::ssize(bytes))
    return absl::DataLossError("cannot read a temporary file");
  std::string_view rest = bytes;
  RowChange change = RowChange::Take(rest);
  if (const auto detour = detours_.find(number); detour != detours_.end()) {
    for (const auto& [column, value] : detour->second.parked) change.before[column] = value;
  }
  return change;
}

absl::Status Plan::WriteBound(uint32_t number, StatementWriter& writer) {
  CURVESUM_ASSIGN_OR_RETURN(RowChange change, Bound(number));
  const auto detour = detours_.find(number);
  if (detour == detours_.end()) return WriteIn(change, writer);
  for (const size_t column : detour->second.postponed) change.after[column].reset();
  const bool is_ours = !detour->second.parked.empty();
  if (detour->second.postponed.empty()) detours_.erase(detour);
  if (detours_.empty()) placeholders_ = 0;
  return WriteIn(change, writer, is_ours);
}

absl::StatusOr<Loosened> Plan::Loosen(const Dependency& giver, const Dependency& needer, bool free,
                                      StatementWriter& writer) {
  CURVESUM_ASSIGN_OR_RETURN(const RowChange first, Bound(giver.change));
  const Target& target = targets_[first.table];
  const Constraint& constraint = target.constraints[giver.constraint];
  if (free) return constraint.deferrable ? Loosened::kNeeder : Loosened::kNeither;

  if (constraint.kind == Constraint::Kind::kParent) {  // The child gets its parent at the end.
    CURVESUM_ASSIGN_OR_RETURN(const RowChange child, Bound(needer.change));
    const Target& own = targets_[child.table];
    const std::vector<size_t> columns = NullableAmong(own, own.constraints[needer.constraint]);
    if (columns.empty()) return Loosened::kNeither;
    std::ranges::copy(columns, std::back_inserter(detours_[needer.change].postponed));
    return Loosened::kNeeder;
  }

  RowChange early = {ChangeKind::kUpdate, first.table,  first.rows,
                     first.of_more,       first.before, first.before};
  const std::map<size_t, SqlCell> values = WayOut(target, constraint, placeholders_);
  if (values.empty()) return Loosened::kNeither;
  Detour& detour = detours_[giver.change];
  const bool is_ours = !detour.parked.empty();
  for (const auto& [column, value] : values) detour.parked[column] = early.after[column] = value;
  CURVESUM_RETURN_IF_ERROR(WriteIn(early, writer, is_ours));
  return Loosened::kGiver;
}

absl::Status Plan::Write(StatementWriter& writer) {
  for (const ChangeKind kind : {ChangeKind::kCheck, ChangeKind::kDelete, ChangeKind::kUpdate})
    CURVESUM_RETURN_IF_ERROR(WriteFree(kind, writer));

  std::vector<uint32_t> order(ends_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t number) { return kinds_[number]; });
  const auto refuse = [&](uint32_t number) {
    CURVESUM_ASSIGN_OR_RETURN(const RowChange change, Bound(number));
    return absl::FailedPreconditionError(
        absl::StrCat(targets_[change.table].shown,
                     ": some changes wait for each other through unique or foreign keys that are "
                     "not deferrable, and no "
                     "column of those can be NULL or hold another value for a while"));
  };
  CURVESUM_RETURN_IF_ERROR(
      WriteInOrder(order, std::move(dependencies_),
                   {[&](uint32_t number) { return WriteBound(number, writer); },
                    [&](const Dependency& giver, const Dependency& needer, bool free) {
                      return Loosen(giver, needer, free, writer);
                    },
                    refuse}));
  CURVESUM_RETURN_IF_ERROR(WriteFree(ChangeKind::kInsert, writer));

  for (const auto& [number, detour] : detours_) {
    CURVESUM_ASSIGN_OR_RETURN(const RowChange change, Bound(number));
    RowChange last = {ChangeKind::kUpdate, change.table, change.rows, false,
                      change.after,        change.after};
    last.of_more = targets_[change.table].KeyOf(change.after) == nullptr;
    for (const size_t column : detour.postponed) last.before[column].reset();
    CURVESUM_RETURN_IF_ERROR(WriteIn(last, writer, /*is_ours=*/true));
  }
  return WriteFree(ChangeKind::kVerify, writer);
}

}  // namespace curvesum::verify
