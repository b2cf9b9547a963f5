#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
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
#include "curvesum/input/database_session.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/catalogue.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/user_sql.h"
#include "curvesum/input/feed.h"
#include "curvesum/input/observed_source.h"
#include "curvesum/input/typed/typed_source.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/record/record_layout.h"

namespace curvesum::input {
namespace {

using Session = std::shared_ptr<DatabaseSession>;

// An engine's message ends with its own way round. Among many tables there is one more.
absl::Status WithWayRound(const absl::Status& status, bool among_many) {
  if (!among_many || absl::StrContains(status.message(), "--exclude-tables") ||
      (!absl::IsPermissionDenied(status) && !absl::IsFailedPrecondition(status)))
    return status;
  return {status.code(),
          absl::StrCat(status.message(), ", or leave the table out with --exclude-tables")};
}

class WatchedSource final : public Source {
 public:
  WatchedSource(Session session, std::unique_ptr<Source> source, bool among_many)
      : session_(std::move(session)), source_(std::move(source)), among_many_(among_many) {}

  const Schema& schema() const override { return source_->schema(); }

  absl::StatusOr<ReadResult> Read(const ReadOptions& options, const NewSink& new_sink) override {
    const bool paced =
        session_->waits().bounds_the_rate() && !session_->database().counts_its_bytes();
    absl::StatusOr<ReadResult> result = session_->Watched([&] {
      return source_->Read(options, [&] { return paced ? Paced(new_sink()) : new_sink(); });
    });
    if (!result.ok()) return WithWayRound(result.status(), among_many_);
    return result;
  }

 private:
  Sink Paced(Sink sink) const {
    uint64_t names = 0;  // Their bytes in each record.
    for (const SourceColumn& column : schema().columns) names += column.name.size() + 1;
    return [this, names, sink = std::move(sink)](const Batch& batch) {
      uint64_t bytes = 0;
      for (const std::string_view record : batch.elements) bytes += record.size() - names;
      CURVESUM_RETURN_IF_ERROR(session_->waits().AfterBytes(bytes));
      return sink(batch);
    };
  }

  Session session_;
  std::unique_ptr<Source> source_;
  bool among_many_;
};

// open() gives a table, and observe() then gives its Observations.
absl::StatusOr<std::unique_ptr<Source>> SourceOf(const Session& session,
                                                 const InputOptions& options, bool among_many,
                                                 auto open, auto observe) {
  absl::StatusOr<std::unique_ptr<Source>> result =
      session->Watched([&]() -> absl::StatusOr<std::unique_ptr<Source>> {
        CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<TypedTable> table, open());
        CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<Source> source,
                                  OpenTypedSource(std::move(table), options));
        CURVESUM_ASSIGN_OR_RETURN(Observations observations, observe());
        return Observed(std::make_unique<WatchedSource>(session, std::move(source), among_many),
                        std::move(observations));
      });
  if (!result.ok()) return WithWayRound(result.status(), among_many);
  return result;
}

TableOutline OutlineOf(const CatalogueEntry& table) {
  // Where a name alone depends on the search path, a plain manifest needs the schema too.
  return {.name = table.shown(),
          .suffix = FragmentFor(table.on_path ? table.qualified() : table.shown()),
          .schema = table.bare ? table.schema : "",
          .on_path = table.bare && table.on_path,
          .late = table.late};
}

// The positions of the columns that the flags will choose. None if that takes more than a look.
std::optional<std::vector<size_t>> LikelyColumns(const TableOutline& table,
                                                 const InputOptions& flags) {
  std::vector<size_t> positions;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const auto names_it = [&](const std::string& name) {
      const std::string normal = record::NormalizeName(name);
      return normal == record::NormalizeName(table.columns[i]) ||
             normal == record::NormalizeName(absl::StrCat(table.name, ".", table.columns[i]));
    };
    if (std::ranges::any_of(flags.choice.columns, names_it) ||
        std::ranges::any_of(flags.expressions, names_it,
                            &std::pair<std::string, std::string>::first))
      return std::nullopt;
    if (std::ranges::none_of(flags.choice.exclude, names_it)) positions.push_back(i);
  }
  return positions.empty() ? std::nullopt : std::optional(positions);
}

// A table that was opened to list its columns, which spares opening it again to read it.
struct OpenedTable {
  std::unique_ptr<TypedTable> table;
  bool narrow = false;
};

class TableDataset final : public Dataset {
 public:
  // Only one among many tables has `opened`, which may be empty.
  TableDataset(Session session, CatalogueEntry entry, std::optional<OpenedTable> opened = {})
      : session_(std::move(session)), entry_(std::move(entry)), opened_(std::move(opened)) {}

  std::string name() const override { return session_->url() + OutlineOf(entry_).suffix; }
  DatasetInfo Describe() const override { return {DatasetInfo::Kind::kTable}; }
  std::optional<TableOutline> table() const override { return OutlineOf(entry_); }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options,
                                               int /*threads*/) override {
    if (options.query)
      return absl::InvalidArgumentError("--query goes with a URL that has no #table");
    const auto open = [&]() -> absl::StatusOr<std::unique_ptr<TypedTable>> {
      if (opened_ && opened_->table != nullptr && opened_->narrow == options.narrow &&
          !UserSql::IsIn(options))
        return std::move(opened_->table);
      return session_->database().OpenTable(entry_, options);
    };
    return SourceOf(session_, options, opened_.has_value(), open, [&] { return Observe(options); });
  }

  absl::StatusOr<NewSnapshot> Renew(Renewal renewal) override {
    absl::StatusOr<NewSnapshot> snapshot = session_->Renew(entry_, renewal);
    if (!snapshot.ok()) return WithWayRound(snapshot.status(), opened_.has_value());
    return snapshot;
  }

  void Release() override { session_->Release(); }

  bool WasWritten() override {
    return session_->Watched([&] { return session_->database().WasWritten(); }).value_or(false);
  }

 private:
  absl::StatusOr<Observations> Observe(const InputOptions& options) const {
    Observations observations;
    if (options.with_rules) {
      CURVESUM_ASSIGN_OR_RETURN(observations.rules, session_->database().RulesOf(entry_));
    }
    if (observations.rules && options.with_layout) {
      CURVESUM_ASSIGN_OR_RETURN(observations.rules->layout, session_->database().LayoutOf(entry_));
    }
    if (!session_->progress()) return observations;
    CURVESUM_ASSIGN_OR_RETURN(const uint64_t estimate,
                              options.where ? 0 : session_->database().EstimateRows(entry_));
    observations.progress = [tell = session_->progress(), name = entry_.shown(), estimate](
                                uint64_t rows, bool whole) {
      tell(name, rows, whole ? estimate : 0);
    };
    return observations;
  }

  Session session_;
  CatalogueEntry entry_;
  std::optional<OpenedTable> opened_;
};

class DatabaseDataset final : public Dataset {
 public:
  DatabaseDataset(Session session, InputOptions flags)
      : session_(std::move(session)), flags_(std::move(flags)) {}

  absl::Status Choose() {
    Database& database = session_->database();
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<CatalogueEntry> catalogue, database.Catalogue());
    CURVESUM_ASSIGN_OR_RETURN(chosen_, ChooseTables(catalogue, flags_));
    const absl::Status whole = database.RequireWholeCatalogue();
    list_.may_hide = !whole.ok();
    if (!ChoosesByName(flags_)) list_.incomplete = whole.message();
    CURVESUM_RETURN_IF_ERROR(database.Hold(chosen_));
    for (const CatalogueEntry& entry : chosen_.read) {
      const size_t index = list_.tables.size();
      indexes_.emplace(entry.shown(), index);
      list_.tables.push_back(OutlineOf(entry));
      absl::StatusOr<std::unique_ptr<TypedTable>> table =
          database.OpenTable(entry, {.narrow = flags_.narrow});
      if (table.ok()) {
        list_.tables.back().columns = (*table)->description().names;
        held_[index] = {*std::move(table), flags_.narrow};
      } else {
        failures_[index] = WithWayRound(table.status(), /*among_many=*/true);
        CURVESUM_RETURN_IF_ERROR(database.Recover());
      }
    }
    for (const CatalogueEntry& entry : chosen_.derived)
      list_.not_compared.push_back({entry.kind, entry.shown()});
    if (flags_.live) {
      held_.clear();
      session_->AccountFor(chosen_);
      return database.Release();
    }
    AnnounceTables();
    return absl::OkStatus();
  }

  std::string name() const override { return session_->url(); }
  DatasetInfo Describe() const override { return {DatasetInfo::Kind::kDatabase}; }

  absl::StatusOr<TableList> Tables() override { return list_; }

  absl::StatusOr<std::unique_ptr<Dataset>> Table(const std::string& name) override {
    const auto found = indexes_.find(name);
    if (found == indexes_.end()) return absl::NotFoundError("it has no such table");
    const size_t index = found->second;
    if (!failures_.contains(index) && !flags_.live) CURVESUM_RETURN_IF_ERROR(Reach(index));
    if (failures_.contains(index)) return failures_[index];
    return std::make_unique<TableDataset>(session_, chosen_.read[index], std::move(held_[index]));
  }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options,
                                               int /*threads*/) override {
    if (!options.query)
      return absl::InvalidArgumentError(
          "this needs one table: add #TABLE to the URL, or pass --query");
    const std::string sql = WithoutEnd(*options.query);
    if (sql.empty() || absl::StrContains(sql, '\0')) return NotAQuery();
    const auto observe = [&]() -> absl::StatusOr<Observations> {
      if (!session_->progress()) return Observations();
      return Observations{.progress = [tell = session_->progress()](uint64_t rows, bool) {
        tell("query", rows, 0);
      }};
    };
    return SourceOf(
        session_, options, /*among_many=*/false,
        [&] { return session_->database().OpenQuery(sql); }, observe);
  }

 private:
  absl::Status Reach(size_t index) {
    if (!session_->Recover()) {
      held_.clear();
      tables_to_hold_ = 8;
    }
    return held_.contains(index) ? absl::OkStatus() : Reconnect(index);
  }

  // Goes on in a new snapshot. It holds only the next few tables, and more each time that those
  // have lasted, since a connection may be lost again at each of thousands.
  absl::Status Reconnect(size_t first) {
    held_.clear();
    CURVESUM_RETURN_IF_ERROR(At("cannot connect again", session_->Connect()));
    const size_t end = std::min(first + tables_to_hold_, chosen_.read.size());
    tables_to_hold_ = std::min(8 * tables_to_hold_, chosen_.read.size());
    return session_->Watched([&] {
      CURVESUM_ASSIGN_OR_RETURN(const std::vector<CatalogueEntry> catalogue,
                                session_->database().Catalogue());
      std::set<std::pair<std::string_view, std::string_view>> present;
      for (const CatalogueEntry& table : catalogue) present.emplace(table.schema, table.name);
      ChosenTables some = {{}, chosen_.excluded, chosen_.derived};
      for (size_t i = 0; i < chosen_.read.size(); ++i) {
        const CatalogueEntry& table = chosen_.read[i];
        if (!present.contains({table.schema, table.name}))
          failures_.emplace(i, DroppedDuringTheRun());
        (i >= first && i < end && !failures_.contains(i) ? some.read : some.excluded)
            .push_back(table);
      }
      CURVESUM_RETURN_IF_ERROR(session_->database().Hold(some));
      for (size_t i = first; i < end; ++i) held_.try_emplace(i);
      AnnounceTables();
      return absl::OkStatus();
    });
  }

  void AnnounceTables() {
    if (flags_.connections == 1) return;
    std::vector<ExpectedTable> expected;
    for (const auto& [index, opened] : held_) {
      const std::optional<std::vector<size_t>> positions =
          LikelyColumns(list_.tables[index], flags_);
      if (positions && !failures_.contains(index))
        expected.push_back({chosen_.read[index], *positions});
    }
    session_->database().Expect(expected, flags_);
  }

  Session session_;
  InputOptions flags_;
  ChosenTables chosen_;
  TableList list_;
  std::map<std::string, size_t>
      indexes_;                         // Among the tables that are read, as all numbers here are.
  std::map<size_t, OpenedTable> held_;  // By the present connection.
  std::map<size_t, absl::Status> failures_;  // Of those that will not be read.
  size_t tables_to_hold_ = 0;                // By the next connection.
};

absl::StatusOr<std::unique_ptr<Dataset>> NamedTable(const Session& session,
                                                    const DatabaseAddress& address) {
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<CatalogueEntry> catalogue,
                            session->database().Catalogue());
  const absl::StatusOr<CatalogueEntry> table = FindTable(catalogue, *address.table);
  if (absl::IsNotFound(table.status()) && address.table_may_be_secret)
    return absl::NotFoundError(
        "what follows the # is not the name of a table; in a password, write # as %23");
  CURVESUM_RETURN_IF_ERROR(table.status());
  CURVESUM_RETURN_IF_ERROR(session->database().Hold({{*table}}));
  session->AccountFor({{*table}});
  return std::make_unique<TableDataset>(session, *table);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Dataset>> Dataset::ConnectToDatabase(std::string_view url,
                                                                    const FindOptions& options) {
  CURVESUM_ASSIGN_OR_RETURN(const DatabaseAddress address, DatabaseAddress::Parse(url));
  const InputOptions flags = options.flags.options();
  const auto session = std::make_shared<DatabaseSession>(address, flags, options);
  CURVESUM_RETURN_IF_ERROR(session->Connect());
  return session->Watched([&]() -> absl::StatusOr<std::unique_ptr<Dataset>> {
    if (address.table) return NamedTable(session, address);
    auto whole = std::make_unique<DatabaseDataset>(session, flags);
    if (!flags.query) CURVESUM_RETURN_IF_ERROR(whole->Choose());
    return whole;
  });
}

}  // namespace curvesum::input
