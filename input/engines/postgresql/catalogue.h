// What PostgreSQL's catalogue says about its tables, as of the snapshot.

#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_CATALOGUE_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_CATALOGUE_H_

#include <map>
#include <set>
#include <string>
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
    std::vector<std::string> key = {};
  };

  absl::StatusOr<std::vector<CatalogueEntry>> Read(PostgresConnection& connection);

  // For an entry that Read gave. It is null for the large objects.
  const Relation* Find(const CatalogueEntry& table) const;

  // The oids of all the partitions and heirs whose rows a SELECT from this one gives.
  std::set<std::string> DescendantsOf(const std::string& oid) const;

 private:
  std::map<std::pair<std::string, std::string>, Relation> relations_;
  std::multimap<std::string, std::string> children_;
};

// A snapshot does not hide TRUNCATE, a rewrite or a change of partitions: such a table reads as
// empty, or short. This fails unless each table that the session has locked is still as the
// snapshot knows it, and these oids are among them.
absl::Status RequireUnchanged(PostgresConnection& connection,
                              const std::set<std::string>& oids = {});

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_CATALOGUE_H_
