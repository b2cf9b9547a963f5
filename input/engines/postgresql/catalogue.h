// What PostgreSQL's catalogue says about its tables, as of the snapshot.

#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_CATALOGUE_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_CATALOGUE_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/postgresql/connection.h"

namespace curvesum::input {

// The name under which the large objects are read, as that of the catalogue that holds them.
inline constexpr const char* kLargeObjects = "pg_largeobject";

class PostgresCatalogue {
 public:
  struct Relation {
    std::string oid;
    bool is_view = false;
    bool is_partitioned = false;
    std::string name = {};  // As SQL writes it, with its schema.
    bool is_heap = false;   // Whether it has pages, by which its rows can be found.
    // Whether the user may read all of it, also by its own name. Only then may they read `ctid`.
    bool is_open = false;
    std::vector<std::string> key = {};
    uint64_t pages = 0;
    uint64_t pages_with_toast = 0;
  };

  absl::StatusOr<std::vector<CatalogueEntry>> Read(PostgresConnection& connection);

  // For an entry that Read gave. It is null for the large objects.
  const Relation* Find(const CatalogueEntry& table) const;

  const Relation& WithOid(const std::string& oid) const { return *by_oid_.at(oid); }

  // Finds the sizes of these, which must be locked. If it cannot, they pass for empty.
  void Measure(PostgresConnection& connection, const std::set<std::string>& oids);

  // The oids of all the partitions and heirs whose rows a SELECT from this one gives.
  std::set<std::string> DescendantsOf(const std::string& oid) const;
  // Fails with kAborted if a later snapshot has others.
  absl::Status RequireSameDescendants(PostgresConnection& connection, const std::string& oid) const;

 private:
  std::map<std::pair<std::string, std::string>, Relation> relations_;
  std::map<std::string, Relation*> by_oid_;
  std::multimap<std::string, std::string> children_;
};

// A snapshot does not hide TRUNCATE, a rewrite or a change of partitions: such a table reads as
// empty, or short. This gives the names, by their oids, of the tables that the session has locked
// and that are not as the snapshot knows them, and of those among `oids` that it has not locked.
absl::StatusOr<std::map<std::string, std::string>> ChangedTables(
    PostgresConnection& connection, const std::set<std::string>& oids = {});
absl::Status ChangedAfterSnapshot(std::string_view table);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_CATALOGUE_H_
