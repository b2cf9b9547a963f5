#include "curvesum/input/engines/mysql/replication.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/mysql/connection.h"
#include "curvesum/input/engines/mysql/gtid.h"
#include "curvesum/input/engines/mysql/table.h"
#include "curvesum/input/feed.h"

namespace curvesum::input {
namespace {

// The second value is empty for a server that cannot be shown to be a source. One that is read-only
// may be its copy's replica, and so be behind it.
constexpr const char* kMysqlSource = R"(
    SELECT @@global.gtid_executed, IF(@@gtid_mode = 'ON' AND NOT @@read_only, @@server_uuid, ''),
           @@log_bin AND @@global.binlog_format <> 'ROW')";
constexpr const char* kMariadbSource = R"(
    SELECT @@gtid_binlog_pos, IF(@@log_bin AND NOT @@read_only, CONCAT('server ', @@global.server_id), ''),
           @@log_bin AND @@global.binlog_format <> 'ROW')";

}  // namespace

absl::StatusOr<std::vector<Feed>> MysqlFeedsOf(MYSQL* mysql, const CatalogueEntry& table,
                                               bool of_copy) {
  const bool mariadb = mariadb_connection(mysql) != 0;
  const char* const of_source = mariadb ? kMariadbSource : kMysqlSource;
  const char* const applied = mariadb ? "SELECT @@gtid_slave_pos" : "SELECT @@global.gtid_executed";
  const absl::StatusOr<MysqlRows> rows = RunOnMysql(mysql, of_copy ? applied : of_source);
  // A proxy or another server that speaks the protocol may have no such variables.
  if (absl::IsInvalidArgument(rows.status())) return std::vector<Feed>();
  CURVESUM_RETURN_IF_ERROR(rows.status());
  const std::vector<std::string>& row = rows->at(0);
  const std::optional<LogPosition> position =
      mariadb ? ParseMariadbPosition(row[0], /*with_servers=*/of_copy) : ParseGtidSet(row[0]);

  Feed feed = {FullName(table), position.value_or(LogPosition())};
  if (of_copy) return std::vector{feed};
  feed.flushed = feed.position;
  feed.origin = row[1];
  feed.of_statements = row[2] == "1";
  if (!position || feed.origin.empty()) feed.name = "no position";
  return std::vector{feed};
}

absl::StatusOr<uint64_t> CountMysqlWrites(MYSQL* mysql) {
  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows rows, RunOnMysql(mysql, R"(
      SHOW GLOBAL STATUS WHERE variable_name IN (
        'Com_insert', 'Com_insert_select', 'Com_update', 'Com_update_multi', 'Com_delete',
        'Com_delete_multi', 'Com_replace', 'Com_replace_select', 'Com_load', 'Innodb_rows_inserted',
        'Innodb_rows_updated', 'Innodb_rows_deleted'))"));
  uint64_t sum = 0;
  for (const std::vector<std::string>& row : rows) sum += CountIn({{row[1]}});
  return sum;
}

}  // namespace curvesum::input
