#include "curvesum/input/engines/postgresql/replication.h"

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/postgresql/connection.h"
#include "curvesum/input/feed.h"

namespace curvesum::input {
namespace {

// Each row has the first five members of a feed. A commit that did not wait is written within three
// rounds of the log's writer. A log is named by its cluster, its timeline and the database. A
// standby may be behind its own copy, so it is no source.
constexpr const char* kOfSource = R"(
    SELECT name, pg_current_wal_insert_lsn() - '0/0', confirmed - '0/0', pg_current_wal_lsn() - '0/0',
           (400 + 3000 * extract(epoch FROM current_setting('wal_writer_delay')::interval))::int8
    FROM (SELECT concat_ws(' ', 'log', system_identifier,
                           ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int8,
                           current_database()), NULL::pg_lsn
          FROM pg_control_system() WHERE NOT pg_is_in_recovery()
          UNION ALL
          SELECT 'slot ' || slot_name, confirmed_flush_lsn FROM pg_replication_slots
          WHERE database = current_database() AND NOT pg_is_in_recovery()) AS feeds (name, confirmed))";

// A subscriber applies each message before it takes the next, so it has all but the last one. The
// source's report on a slot says that too, but only once the subscriber has flushed it.
constexpr const char* kOfCopy = R"(
    SELECT concat_ws(' ', 'log', system_identifier, greatest(timeline_id, min_recovery_end_timeline),
                     current_database()), pg_last_wal_replay_lsn() - '0/0', NULL, NULL, NULL
    FROM pg_control_system(), pg_control_checkpoint(), pg_control_recovery() WHERE pg_is_in_recovery()
    UNION ALL
    SELECT 'slot ' || subslotname, greatest(max(received_lsn - '0/0') - 1, max(latest_end_lsn - '0/0')),
           max(received_lsn - '0/0'), NULL, NULL
    FROM pg_subscription JOIN pg_stat_subscription USING (subname)
    WHERE subdbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND
          relid IS NULL AND NOT pg_is_in_recovery() AND
          (SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel
           WHERE srsubid = subid AND srrelid = ANY ('$0'::oid[]))
    GROUP BY subslotname)";

LogPosition UpTo(const std::string& number) {
  return number.empty() ? LogPosition() : LogPosition{{"", 0, CountIn({{number}})}};
}

}  // namespace

absl::StatusOr<std::vector<Feed>> PostgresFeedsOf(PostgresConnection& connection,
                                                  const CatalogueEntry& table,
                                                  const std::set<std::string>& members,
                                                  bool of_copy) {
  const absl::StatusOr<PostgresConnection::Rows> rows =
      connection.Query(of_copy ? absl::Substitute(kOfCopy, OidArray(members)) : kOfSource);
  std::vector<Feed> feeds;
  // A managed server may withhold these functions, or keep no such log.
  if (absl::IsPermissionDenied(rows.status()) || absl::IsInvalidArgument(rows.status()))
    return feeds;
  CURVESUM_RETURN_IF_ERROR(rows.status());
  for (const std::vector<std::string>& row : *rows)
    feeds.push_back({absl::StrCat(row[0], " ", table.qualified()), UpTo(row[1]), UpTo(row[2]),
                     UpTo(row[3]), CountIn({{row[4]}})});
  return feeds;
}

}  // namespace curvesum::input
