// `curvesum check --against` for a whole database.

#ifndef CURVESUM_VERIFY_MANIFEST_CHECK_TABLES_H_
#define CURVESUM_VERIFY_MANIFEST_CHECK_TABLES_H_

#include <functional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "curvesum/verify/manifest/check.h"
#include "curvesum/verify/manifest/manifest.h"

namespace curvesum::verify {

// What --against stands for. The path of an SQLite file becomes its URL, unless a format is given.
std::string AgainstName(const std::string& name, const input::Flags& flags);

// Whether `options.against` names all the tables of a database.
bool IsAgainstManyTables(const CheckOptions& options);

// The entry is null for a table that the manifest lacks.
using VerdictSink = std::function<absl::Status(const ManifestEntry* entry, const Verdict& verdict)>;

// Checks each entry against the table of its name, all in one snapshot. A table on only one side is
// a mismatch. It stops after a table that cannot be read.
absl::Status CheckTables(std::span<const ManifestEntry> entries, const CheckOptions& options,
                         const VerdictSink& sink);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_CHECK_TABLES_H_
