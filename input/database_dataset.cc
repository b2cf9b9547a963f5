#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "curvesum/base/control.h"
#include "curvesum/base/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/catalogue.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/observed_source.h"
#include "curvesum/input/plugins/plugin.h"
#include "curvesum/input/typed/typed_source.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {
namespace {

// A database, and the job that may stop the waits for it.
struct Session {
  // Returns work(), which may wait for the database.
  template <typename Work>
  auto Watched(Work work) const -> decltype(work()) {
    if (control == nullptr) return work();
    decltype(work()) result;
    CURVESUM_RETURN_IF_ERROR(control->Watch([&] {
      result = work();
      return absl::OkStatus();
    }));
    return result;
  }

  std::shared_ptr<Database> database;
  Control* control;
  std::string url;  // Without its secrets and its table.
  decltype(FileOptions::table_progress) progress;
};

class WatchedSource final : public Source {
 public:
  WatchedSource(Session session, std::unique_ptr<Source> source)
      : session_(std::move(session)), source_(std::move(source)) {}

  const Schema& schema() const override { return source_->schema(); }

  absl::StatusOr<ReadResult> Read(const ReadOptions& options, const NewSink& new_sink) override {
    return session_.Watched([&] { return source_->Read(options, new_sink); });
  }

 private:
  Session session_;
  std::unique_ptr<Source> source_;
};

// open() gives a table.
absl::StatusOr<std::unique_ptr<Source>> SourceOf(const Session& session,
                                                 const InputOptions& options, auto open) {
  return session.Watched([&]() -> absl::StatusOr<std::unique_ptr<Source>> {
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<TypedTable> table, open());
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<Source> source,
                              OpenTypedSource(std::move(table), options));
    return std::make_unique<WatchedSource>(session, std::move(source));
  });
}

TableOutline OutlineOf(const CatalogueEntry& table) {
  // Where a name alone depends on the search path, a plain manifest needs the schema too.
  return {.name = table.shown(),
          .suffix = FragmentFor(table.on_path ? table.qualified() : table.shown()),
          .schema = table.bare ? table.schema : "",
          .on_path = table.bare && table.on_path,
          .late = table.late};
}

// A table that was opened to list its columns, which spares opening it again to read it.
struct OpenedTable {
  std::unique_ptr<TypedTable> table;
  bool narrow = false;
};

class TableDataset final : public Dataset {
 public:
  TableDataset(Session session, CatalogueEntry entry, OpenedTable opened = {})
      : session_(std::move(session)), entry_(std::move(entry)), opened_(std::move(opened)) {}

  std::string name() const override { return session_.url + OutlineOf(entry_).suffix; }
  DatasetInfo Describe() const override { return {DatasetInfo::Kind::kTable}; }
  std::optional<TableOutline> table() const override { return OutlineOf(entry_); }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options,
                                               int /*threads*/) override {
    if (options.query)
      return absl::InvalidArgumentError("--query goes with a URL that has no #table");
    const auto open = [&]() -> absl::StatusOr<std::unique_ptr<TypedTable>> {
      if (opened_.table != nullptr && opened_.narrow == options.narrow)
        return std::move(opened_.table);
      return session_.database->OpenTable(entry_, options.narrow);
    };
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<Source> source, SourceOf(session_, options, open));
    CURVESUM_ASSIGN_OR_RETURN(Observations observations,
                              session_.Watched([&] { return Observe(options); }));
    return Observed(std::move(source), std::move(observations));
  }

 private:
  absl::StatusOr<Observations> Observe(const InputOptions& options) const {
    Observations observations;
    if (options.with_rules) {
      CURVESUM_ASSIGN_OR_RETURN(observations.rules, session_.database->RulesOf(entry_));
    }
    if (!session_.progress) return observations;
    CURVESUM_ASSIGN_OR_RETURN(const uint64_t estimate, session_.database->EstimateRows(entry_));
    observations.progress = [tell = session_.progress, name = entry_.shown(), estimate](
                                uint64_t rows, bool whole) {
      tell(name, rows, whole ? estimate : 0);
    };
    return observations;
  }
  Session session_;
  CatalogueEntry entry_;
  OpenedTable opened_;
};

class DatabaseDataset final : public Dataset {
 public:
  explicit DatabaseDataset(Session session) : session_(std::move(session)) {}

  absl::Status Choose(const InputOptions& flags) {
    Database& database = *session_.database;
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<CatalogueEntry> catalogue, database.Catalogue());
    CURVESUM_ASSIGN_OR_RETURN(const ChosenTables chosen, ChooseTables(catalogue, flags));
    if (!ChoosesByName(flags)) list_.incomplete = database.RequireWholeCatalogue().message();
    CURVESUM_RETURN_IF_ERROR(database.Hold(chosen));
    for (const CatalogueEntry& entry : chosen.read) {
      absl::StatusOr<std::unique_ptr<TypedTable>> table = database.OpenTable(entry, flags.narrow);
      CURVESUM_RETURN_IF_ERROR(AtTable(entry, table.status()));
      list_.tables.emplace_back(OutlineOf(entry)).columns = (*table)->description().names;
      entries_.try_emplace(entry.shown(), entry, OpenedTable{*std::move(table), flags.narrow});
    }
    for (const CatalogueEntry& entry : chosen.derived)
      list_.not_compared.push_back({entry.kind, entry.shown()});
    return absl::OkStatus();
  }

  std::string name() const override { return session_.url; }
  DatasetInfo Describe() const override { return {DatasetInfo::Kind::kDatabase}; }

  absl::StatusOr<TableList> Tables() override { return list_; }

  absl::StatusOr<std::unique_ptr<Dataset>> Table(const std::string& name) override {
    const auto found = entries_.find(name);
    if (found == entries_.end()) return absl::NotFoundError("it has no such table");
    auto& [entry, opened] = found->second;
    return std::make_unique<TableDataset>(session_, entry, std::move(opened));
  }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options,
                                               int /*threads*/) override {
    if (!options.query)
      return absl::InvalidArgumentError(
          "this needs one table: add #TABLE to the URL, or pass --query");
    std::string sql = *options.query;
    sql.erase(sql.find_last_not_of("; \t\r\n") + 1);
    if (sql.empty() || absl::StrContains(sql, '\0')) return NotAQuery();
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<Source> source, SourceOf(session_, options, [&] {
                                return session_.database->OpenQuery(sql);
                              }));
    if (!session_.progress) return source;
    const auto progress = [tell = session_.progress](uint64_t rows, bool) {
      tell("query", rows, 0);
    };
    return Observed(std::move(source), {.progress = progress});
  }

 private:
  Session session_;
  TableList list_;
  std::map<std::string, std::pair<CatalogueEntry, OpenedTable>> entries_;
};

absl::StatusOr<std::unique_ptr<Dataset>> NamedTable(const Session& session,
                                                    const DatabaseAddress& address) {
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<CatalogueEntry> catalogue,
                            session.database->Catalogue());
  const absl::StatusOr<CatalogueEntry> table = FindTable(catalogue, *address.table);
  if (absl::IsNotFound(table.status()) && address.table_may_be_secret)
    return absl::NotFoundError(
        "what follows the # is not the name of a table; in a password, write # as %23");
  CURVESUM_RETURN_IF_ERROR(table.status());
  CURVESUM_RETURN_IF_ERROR(session.database->Hold({{*table}}));
  return std::make_unique<TableDataset>(session, *table);
}

absl::StatusOr<std::shared_ptr<Database>> Connect(const DatabaseAddress& address,
                                                  Control* control) {
  CURVESUM_ASSIGN_OR_RETURN(DatabasePlugin* const connect,
                            LoadPlugin<DatabasePlugin>(address.engine));
  if (control == nullptr) return connect(address);
  const auto result = std::make_shared<absl::StatusOr<std::shared_ptr<Database>>>();
  CURVESUM_RETURN_IF_ERROR(control->WatchOrLeave([=] { *result = connect(address); }));
  CURVESUM_ASSIGN_OR_RETURN(std::shared_ptr<Database> database, std::move(*result));
  control->OnStop([weak = std::weak_ptr(database)] {
    if (const std::shared_ptr<Database> open = weak.lock()) open->Interrupt();
  });
  return database;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Dataset>> Dataset::ConnectToDatabase(std::string_view url,
                                                                    const FindOptions& options) {
  CURVESUM_ASSIGN_OR_RETURN(const DatabaseAddress address, DatabaseAddress::Parse(url));
  CURVESUM_ASSIGN_OR_RETURN(std::shared_ptr<Database> database, Connect(address, options.control));
  const Session session = {std::move(database), options.control, address.shown,
                           options.file.table_progress};
  return session.Watched([&]() -> absl::StatusOr<std::unique_ptr<Dataset>> {
    if (address.table) return NamedTable(session, address);
    auto whole = std::make_unique<DatabaseDataset>(session);
    if (!options.flags.has("query"))
      CURVESUM_RETURN_IF_ERROR(whole->Choose(options.flags.options()));
    return whole;
  });
}

}  // namespace curvesum::input
