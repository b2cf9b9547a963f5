#include "curvesum/input/database_dataset.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/databases/address.h"
#include "curvesum/input/databases/catalogue.h"
#include "curvesum/input/databases/database.h"
#include "curvesum/input/plugins/plugin.h"
#include "curvesum/input/typed/typed_source.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {
namespace {

absl::StatusOr<std::unique_ptr<Source>> SourceOf(absl::StatusOr<std::unique_ptr<TypedTable>> table,
                                                 const InputOptions& options) {
  CURVESUM_RETURN_IF_ERROR(table.status());
  return OpenTypedSource(*std::move(table), options);
}

class TableDataset final : public Dataset {
 public:
  TableDataset(std::shared_ptr<Database> database, std::string url, CatalogueEntry entry)
      : database_(std::move(database)), url_(std::move(url)), entry_(std::move(entry)) {}

  std::string name() const override { return url_ + FragmentFor(entry_.shown()); }
  Survey::Kind kind() const override { return Survey::Kind::kTable; }
  std::optional<std::string> table() const override { return entry_.shown(); }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options,
                                               int /*threads*/) override {
    if (options.database.query)
      return absl::InvalidArgumentError("--query goes with a URL that has no #table");
    return SourceOf(database_->OpenTable(entry_), options);
  }

 private:
  std::shared_ptr<Database> database_;
  std::string url_;
  CatalogueEntry entry_;
};

class DatabaseDataset final : public Dataset {
 public:
  DatabaseDataset(std::unique_ptr<Database> database, std::string url)
      : database_(std::move(database)), url_(std::move(url)) {}

  std::string name() const override { return url_; }
  Survey::Kind kind() const override { return Survey::Kind::kDatabase; }

  absl::StatusOr<std::vector<TableOutline>> Tables(const DatabaseOptions& options) override {
    CURVESUM_RETURN_IF_ERROR(ReadCatalogue());
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<CatalogueEntry> chosen,
                              ChooseTables(*catalogue_, options));
    std::vector<TableOutline> outlines;
    for (const CatalogueEntry& entry : chosen) {
      const absl::StatusOr<std::unique_ptr<TypedTable>> table = database_->OpenTable(entry);
      if (!table.ok()) return At("table " + Quoted(entry.shown()), table.status());
      outlines.push_back({entry.shown(), (*table)->description().names});
    }
    return outlines;
  }

  absl::StatusOr<std::unique_ptr<Dataset>> Table(const std::string& name) override {
    CURVESUM_RETURN_IF_ERROR(ReadCatalogue());
    CURVESUM_ASSIGN_OR_RETURN(CatalogueEntry entry, FindTable(*catalogue_, name));
    return std::make_unique<TableDataset>(database_, url_, std::move(entry));
  }

  absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options,
                                               int /*threads*/) override {
    if (!options.database.query)
      return absl::InvalidArgumentError(
          "this needs one table: add #TABLE to the URL, or pass --query");
    std::string sql = *options.database.query;
    sql.erase(sql.find_last_not_of("; \t\r\n") + 1);
    if (sql.empty() || absl::StrContains(sql, '\0')) return NotAQuery();
    return SourceOf(database_->OpenQuery(sql), options);
  }

 private:
  absl::Status ReadCatalogue() {
    if (catalogue_) return absl::OkStatus();
    CURVESUM_ASSIGN_OR_RETURN(catalogue_, database_->Catalogue());
    return absl::OkStatus();
  }

  std::shared_ptr<Database> database_;
  std::string url_;
  std::optional<std::vector<CatalogueEntry>> catalogue_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Dataset>> ConnectToDatabase(std::string_view url) {
  CURVESUM_ASSIGN_OR_RETURN(const DatabaseAddress address, DatabaseAddress::Parse(url));
  CURVESUM_ASSIGN_OR_RETURN(DatabasePlugin* const connect,
                            LoadPlugin<DatabasePlugin>(address.engine));
  CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<Database> database, connect(address));
  auto whole = std::make_unique<DatabaseDataset>(std::move(database), address.shown);
  if (!address.table) return whole;
  absl::StatusOr<std::unique_ptr<Dataset>> table = whole->Table(*address.table);
  if (!absl::IsNotFound(table.status()) || !address.table_may_be_secret) return table;
  return absl::NotFoundError(
      "what follows the # is not the name of a table; in a password, write # as %23");
}

}  // namespace curvesum::input
