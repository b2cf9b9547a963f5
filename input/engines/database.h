// What the plugin of each engine supplies.

#ifndef CURVESUM_INPUT_ENGINES_DATABASE_H_
#define CURVESUM_INPUT_ENGINES_DATABASE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/interface.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/waits.h"
#include "curvesum/input/feed.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

struct CatalogueEntry {
  std::string schema;
  std::string name;
  bool bare;    // Whether its name alone finds it.
  bool listed;  // Whether it is among "all tables", as views and partitions are not.
  // Such as "view". It is empty if the table is listed, or is a part of one that is.
  std::string kind = {};
  bool on_path = false;  // Whether it lies in one of several schemas in which names are looked up.
  bool late = false;     // Whether release 0.2 did not list it.

  std::string qualified() const { return absl::StrCat(schema, ".", name); }
  std::string shown() const { return bare ? name : qualified(); }
};

struct ChosenTables {
  std::vector<CatalogueEntry> read = {};      // Sorted by the names that are shown.
  std::vector<CatalogueEntry> excluded = {};  // By a flag.
  std::vector<CatalogueEntry> derived = {};   // The views and their like beside "all tables".
};

// A table that is likely to be read, with the positions of the columns that are.
struct ExpectedTable {
  CatalogueEntry table;
  std::vector<size_t> positions;
};

// One read-only snapshot at a time. Only one of its tables is read at a time. They keep the
// connection open.
class Database : public Interface {
 public:
  virtual absl::StatusOr<std::vector<CatalogueEntry>> Catalogue() = 0;
  // Fails with kPermissionDenied if the catalogue may lack tables that the user cannot see.
  virtual absl::Status RequireWholeCatalogue() { return absl::OkStatus(); }
  // Comes once, before any table is opened. From then on, these tables stay as the snapshot has
  // them. If one cannot be held, it is OpenTable that fails.
  virtual absl::Status Hold(const ChosenTables& /*tables*/) { return absl::OkStatus(); }
  // For one of the tables that are held. Of the options it follows `narrow`, `where` and
  // `expressions`.
  virtual absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table,
                                                                const InputOptions& options) = 0;
  // These two are for a table that has been opened. A view has no rules, and 0 is no estimate.
  virtual absl::StatusOr<std::optional<TableRules>> RulesOf(const CatalogueEntry& /*table*/) {
    return std::nullopt;
  }
  virtual absl::StatusOr<uint64_t> EstimateRows(const CatalogueEntry& /*table*/) { return 0; }
  // For one that has rules.
  virtual absl::StatusOr<TableLayout> LayoutOf(const CatalogueEntry& /*table*/) {
    return TableLayout();
  }

  // Whether the server has taken writes, to any table, since RulesOf was first called or before.
  virtual absl::StatusOr<bool> WasWritten() { return false; }

  // Release ends the snapshot, if there is one. Renew then starts another, and holds any one table
  // of the catalogue. What has been opened stays open. Without these, it takes a new connection.
  virtual bool can_renew() const { return false; }
  virtual absl::Status Release() { return absl::OkStatus(); }
  virtual absl::Status Renew(const CatalogueEntry& /*table*/, bool /*for_scan*/) {
    return absl::OkStatus();
  }
  // As they are now, whether or not there is a snapshot.
  virtual absl::StatusOr<std::vector<Feed>> FeedsOf(const CatalogueEntry& /*table*/,
                                                    bool /*of_copy*/) {
    return std::vector<Feed>();
  }

  // Lets an engine with spare connections read ahead. They are in the likely order.
  virtual void Expect(std::span<const ExpectedTable> /*tables*/, const InputOptions& /*options*/) {}
  // `sql` has no semicolon at its end.
  virtual absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) = 0;

  // Comes after any failure, before the next table. It may wait for rows that are still on their
  // way. If it fails, the connection is of no more use.
  virtual absl::Status Recover() = 0;

  // Whether it tells Waits of the bytes that it receives. Otherwise those of its values count.
  virtual bool counts_its_bytes() const { return false; }

  // Makes the call that is waiting fail, and ends the connection. Any thread may call it.
  virtual void Interrupt() = 0;
};

struct ConnectOptions {
  DatabaseAddress address;
  int connections = 1;  // At most.
  std::shared_ptr<Waits> waits;
};

// What each engine's plugin exports.
using DatabasePlugin = absl::StatusOr<std::unique_ptr<Database>>(const ConnectOptions& options);

// That function, for an engine whose class has a method Open.
template <typename Engine>
absl::StatusOr<std::unique_ptr<Database>> Connected(const ConnectOptions& options) {
  auto database = std::make_unique<Engine>();
  CURVESUM_RETURN_IF_ERROR(database->Open(options));
  return database;
}

// `name` as an identifier of SQL.
inline std::string QuotedName(std::string_view name, std::string_view quote = "\"") {
  return absl::StrCat(quote, absl::StrReplaceAll(name, {{quote, absl::StrCat(quote, quote)}}),
                      quote);
}

// The number in the first cell of a query's rows, or else 0.
inline uint64_t CountIn(const std::vector<std::vector<std::string>>& rows) {
  uint64_t count = 0;
  return !rows.empty() && absl::SimpleAtoi(rows[0][0], &count) ? count : 0;
}

// For a library's message, which may have several lines.
inline std::string OneLine(std::string_view message) {
  return absl::StrJoin(absl::StrSplit(message, absl::ByAnyChar(" \n\t"), absl::SkipEmpty()), " ");
}

// As a message about a wait names it.
inline std::string SubjectOf(const CatalogueEntry& table) {
  return "table " + Quoted(table.shown());
}

inline absl::Status DroppedDuringTheRun() {
  return absl::NotFoundError("it was dropped or renamed during the run; try again");
}

inline absl::Status NotAQuery() {
  return absl::InvalidArgumentError(
      "--query must be one statement that only reads, and gives rows");
}

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_DATABASE_H_
