#include "curvesum/input/engines/adbc/session.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "arrow-adbc/adbc_driver_manager.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/url_text.h"
#include "curvesum/table/arrow/abi.h"
#include "curvesum/table/arrow/cell_speller.h"
#include "curvesum/table/arrow/cells.h"
#include "curvesum/table/arrow/type.h"

namespace curvesum::input {
namespace {

ArrowArrayStream* ForDriver(Owned<table::ArrowArrayStream>& stream) {
  return reinterpret_cast<ArrowArrayStream*>(stream.get());
}

// The parts of an option that must not be shown: all of it, and any password that it holds.
void AddSecrets(std::string_view name, const std::string& value,
                std::vector<std::string>& secrets) {
  if (IsSecretParameter(name) || value != Redacted(value)) secrets.push_back(value);
  const size_t at = value.rfind('@');
  const size_t scheme = value.find("://");
  const size_t colon = value.find(':', scheme == std::string::npos ? 0 : scheme + 1);
  if (at != std::string::npos && colon < at)
    secrets.push_back(value.substr(colon + 1, at - colon - 1));
  for (const std::string_view part : absl::StrSplit(value, absl::ByAnyChar("?&; "))) {
    const size_t equals = part.find('=');
    if (equals != std::string_view::npos && IsSecretParameter(part.substr(0, equals)))
      secrets.emplace_back(part.substr(equals + 1));
  }
}

absl::Status RefuseOurOwnEngines(std::string_view name) {
  const std::pair<std::string_view, std::string_view> engines[] = {{"postgres", "postgresql://"},
                                                                   {"sqlite", "sqlite:"},
                                                                   {"mysql", "mysql://"},
                                                                   {"mariadb", "mariadb://"}};
  for (const auto& [engine, scheme] : engines) {
    if (!absl::StrContainsIgnoreCase(name, engine)) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "this engine's ADBC driver may change values or hide rows; name the database with ",
        scheme));
  }
  return absl::OkStatus();
}

}  // namespace

template <typename Function, typename... Arguments>
absl::Status AdbcSession::Call(Function function, Arguments... arguments) {
  AdbcError error = {};
  const AdbcStatusCode code = function(arguments..., &error);
  const std::string message(absl::StripAsciiWhitespace(
      error.message != nullptr ? error.message : AdbcStatusCodeMessage(code)));
  if (error.release != nullptr) error.release(&error);
  return code == ADBC_STATUS_OK ? absl::OkStatus()
                                : WithoutSecrets(absl::InvalidArgumentError(message));
}

absl::Status AdbcSession::WithoutSecrets(const absl::Status& status) const {
  std::string message(status.message());
  for (const std::string& secret : secrets_) absl::StrReplaceAll({{secret, "***"}}, &message);
  return {status.code(), OneLine(message)};
}

AdbcSession::~AdbcSession() {
  if (statement_.private_data != nullptr) Call(AdbcStatementRelease, &statement_).IgnoreError();
  if (connection_.private_data != nullptr) Call(AdbcConnectionRelease, &connection_).IgnoreError();
  if (database_.private_data != nullptr) Call(AdbcDatabaseRelease, &database_).IgnoreError();
}

absl::Status AdbcSession::OpenDatabase(const DatabaseAddress& address) {
  std::map<std::string, std::string> options = {{"driver", address.place}};
  for (const auto& [name, value] : address.parameters) {
    if (name == kAllowUntestedDriver) continue;
    options[name] = value;
    AddSecrets(name, value, secrets_);
  }
  if (duckdb_) options.emplace("entrypoint", "duckdb_adbc_init");
  // Or else DuckDB would create a file that is missing.
  if (duckdb_ && options.contains("path")) options.emplace("access_mode", "read_only");
  CURVESUM_RETURN_IF_ERROR(Call(AdbcDatabaseNew, &database_));
  CURVESUM_RETURN_IF_ERROR(
      Call(AdbcDriverManagerDatabaseSetLoadFlags, &database_, ADBC_LOAD_FLAG_DEFAULT));
  for (const auto& [name, value] : options)
    CURVESUM_RETURN_IF_ERROR(Call(AdbcDatabaseSetOption, &database_, name.c_str(), value.c_str()));
  return Call(AdbcDatabaseInit, &database_);
}

absl::Status AdbcSession::Open(const DatabaseAddress& address) {
  const std::string driver = address.place.substr(address.place.rfind('/') + 1);
  CURVESUM_RETURN_IF_ERROR(RefuseOurOwnEngines(driver));
  duckdb_ = absl::StrContains(driver, "duckdb");
  const std::pair<std::string, std::string> consent(kAllowUntestedDriver, "true");
  if (!duckdb_ && std::ranges::count(address.parameters, consent) == 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("only DuckDB's driver is tested, and another may change values or hide rows; "
                     "to trust this one, add ",
                     kAllowUntestedDriver, "=true to the URL's options"));
  }
  CURVESUM_RETURN_IF_ERROR(OpenDatabase(address));
  CURVESUM_RETURN_IF_ERROR(Call(AdbcConnectionNew, &connection_));
  CURVESUM_RETURN_IF_ERROR(Call(AdbcConnectionInit, &connection_, &database_));
  CURVESUM_RETURN_IF_ERROR(RefuseOurOwnEngines(Vendor()));
  if (duckdb_) {
    // By default it exports some types with loss, such as a time without its zone.
    CURVESUM_RETURN_IF_ERROR(Query("SET arrow_lossless_conversion = true").status());
    CURVESUM_RETURN_IF_ERROR(Query("SET enable_progress_bar = false").status());
  }
  const std::pair<const char*, const char*> wishes[] = {
      {ADBC_CONNECTION_OPTION_READ_ONLY, ADBC_OPTION_VALUE_ENABLED},
      {ADBC_CONNECTION_OPTION_AUTOCOMMIT, ADBC_OPTION_VALUE_DISABLED},
      {ADBC_CONNECTION_OPTION_ISOLATION_LEVEL, ADBC_OPTION_ISOLATION_LEVEL_REPEATABLE_READ}};
  for (const auto& [name, value] : wishes)
    Call(AdbcConnectionSetOption, &connection_, name, value).IgnoreError();
  return absl::OkStatus();
}

absl::StatusOr<ArrowStream> AdbcSession::Query(const std::string& sql) {
  querying_ = true;
  const absl::Cleanup done = [this] { querying_ = false; };
  if (interrupted_) return absl::CancelledError("stopped");
  if (statement_.private_data != nullptr)
    CURVESUM_RETURN_IF_ERROR(Call(AdbcStatementRelease, &statement_));
  CURVESUM_RETURN_IF_ERROR(Call(AdbcStatementNew, &connection_, &statement_));
  CURVESUM_RETURN_IF_ERROR(Call(AdbcStatementSetSqlQuery, &statement_, sql.c_str()));
  Owned<table::ArrowArrayStream> rows;
  CURVESUM_RETURN_IF_ERROR(Call(AdbcStatementExecuteQuery, &statement_, ForDriver(rows), nullptr));
  absl::StatusOr<ArrowStream> stream = ArrowStream::Open(std::move(rows));
  if (!stream.ok()) return WithoutSecrets(stream.status());
  return stream;
}

std::string AdbcSession::Vendor() {
  const uint32_t code = ADBC_INFO_VENDOR_NAME;
  Owned<table::ArrowArrayStream> producer;
  if (!Call(AdbcConnectionGetInfo, &connection_, &code, 1, ForDriver(producer)).ok()) return "";
  absl::StatusOr<ArrowStream> stream = ArrowStream::Open(std::move(producer));
  const absl::StatusOr<OwnedArray> info = stream.ok() ? stream->Next() : stream.status();
  // The second column is a union, whose first member has the texts.
  if (!info.ok() || !*info || (*info)->n_children != 2 || (*info)->children[1]->n_children == 0)
    return "";
  const table::ArrowType text = {table::Storage::kOffsets32};
  const absl::StatusOr<table::ArrowCells> texts =
      table::ArrowCells::View(text, *(*info)->children[1]->children[0], 1);
  if (!texts.ok() || texts->SlotOf(0) < 0) return "";
  return std::string(texts->Bytes(texts->SlotOf(0)).value_or(""));
}

absl::Status AdbcSession::Recover() {
  if (statement_.private_data != nullptr)
    CURVESUM_RETURN_IF_ERROR(Call(AdbcStatementRelease, &statement_));
  // A driver that has no transactions refuses this.
  if (Call(AdbcConnectionRollback, &connection_).ok()) return absl::OkStatus();
  return Query("SELECT 1").status();
}

void AdbcSession::Interrupt() {
  interrupted_ = true;
  // A query that is only about to start would forget a single request.
  for (int tries = 0; tries < 500; ++tries) {
    const bool last = !querying_;
    if (!Call(AdbcConnectionCancel, &connection_).ok() || last) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

std::string AdbcSession::Option(const char* name) {
  std::string value(1024, '\0');
  size_t size = value.size();
  const bool known = Call(AdbcConnectionGetOption, &connection_, name, value.data(), &size).ok() &&
                     size <= value.size();
  return known ? value.substr(0, value.find('\0')) : "";
}

absl::StatusOr<std::vector<std::string>> AdbcSession::Objects(int depth, const char* table) {
  const std::string catalogue = Option(ADBC_CONNECTION_OPTION_CURRENT_CATALOG);
  Owned<table::ArrowArrayStream> producer;
  CURVESUM_RETURN_IF_ERROR(Call(AdbcConnectionGetObjects, &connection_, depth,
                                catalogue.empty() ? nullptr : catalogue.c_str(), nullptr, table,
                                nullptr, nullptr, ForDriver(producer)));
  CURVESUM_ASSIGN_OR_RETURN(ArrowStream stream, ArrowStream::Open(std::move(producer)));
  const std::optional<table::ArrowType> type = table::ArrowType::Of(stream.schema());
  if (!type) return absl::InvalidArgumentError("the driver's list of tables is malformed");
  table::ArrowCellSpeller speller;
  for (std::vector<std::string> catalogues;;) {
    CURVESUM_ASSIGN_OR_RETURN(const OwnedArray array, stream.Next());
    if (!array) return catalogues;
    CURVESUM_ASSIGN_OR_RETURN(const table::ArrowCells cells,
                              table::ArrowCells::View(*type, *array, array->length));
    for (int64_t row = 0; row < array->length; ++row) {
      CURVESUM_ASSIGN_OR_RETURN(const table::Cell json, speller.Spell(cells, row));
      if (json) catalogues.emplace_back(*json);
    }
  }
}

}  // namespace curvesum::input
