// The job of `curvesum check`.

#ifndef CURVESUM_VERIFY_MANIFEST_CHECK_H_
#define CURVESUM_VERIFY_MANIFEST_CHECK_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/verify/job/job.h"
#include "curvesum/verify/manifest/manifest.h"
#include "curvesum/verify/manifest/summary.h"

namespace curvesum::verify {

struct CheckOptions {
  input::Flags flags = {};
  // The source to read in place of the files that the manifest names. The flags then describe it,
  // and override those of a JSON line. Otherwise they are only for plain lines.
  std::optional<std::string> against = {};
  TableRenames table_renames = {};
  bool ignore_missing = false;
  int threads = 1;
  // Is called for each file, before it is opened. An error makes it unreadable.
  std::function<absl::StatusOr<input::FileOptions>(const std::string& path)> before_opening = {};
  Control* control = nullptr;  // As in FindOptions.
};

struct Verdict {
  enum class Kind : uint8_t { kMatch, kMismatch, kUnreadable, kMissing };

  Kind kind;
  std::vector<std::string> paths;
  absl::Status error = {};  // Why it is unreadable.
  std::optional<Summary> found = {};
  std::vector<std::string> differences = {};  // What a JSON line tells about a mismatch.
  std::vector<std::string> warnings = {};     // Each names its file.
  std::vector<input::NotCompared> not_compared = {};
};

// What `check --json` prints for it, with no line end. `entry` is null for a table that the
// manifest lacks.
std::string FormatJsonVerdict(const ManifestEntry* entry, const Verdict& verdict);

// Digests what `entry` stands for, and compares. Fails only if the entry or the flags are at fault.
absl::StatusOr<Verdict> CheckEntry(const ManifestEntry& entry, const CheckOptions& options);

// The same with a table of `job` in place of the source that `options.against` names.
absl::StatusOr<Verdict> CheckEntry(const ManifestEntry& entry, const CheckOptions& options,
                                   const Job& job, const TablePair& table);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_CHECK_H_
