// The job of `curvesum check`.

#ifndef CURVESUM_VERIFY_CHECK_H_
#define CURVESUM_VERIFY_CHECK_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/bytes/file.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/manifest.h"
#include "curvesum/verify/recipe.h"
#include "curvesum/verify/summary.h"

namespace curvesum::verify {

struct CheckOptions {
  GivenFlags flags = {};
  // The source to read in place of the files that the manifest names. The flags then describe it,
  // and override those of a JSON line. Otherwise they are only for plain lines.
  std::optional<std::string> against = {};
  bool ignore_missing = false;
  int threads = 1;
  // Is called for each file, before it is opened. An error makes it unreadable.
  std::function<absl::StatusOr<input::FileOptions>(const std::string& path)> before_opening = {};
};

struct Verdict {
  enum class Kind : uint8_t { kMatch, kMismatch, kUnreadable, kMissing };

  Kind kind;
  std::vector<std::string> paths;
  absl::Status error = {};  // Why it is unreadable.
  std::optional<Summary> found = {};
  std::vector<std::string> differences = {};  // What a JSON line tells about a mismatch.
  // These name their file. The first are about how it was read, and the others about how little a
  // match shows.
  std::vector<std::string> input_warnings = {};
  std::vector<std::string> warnings = {};
};

// What `check --json` prints for it, with no line end. `entry` is null for a table that the
// manifest lacks.
std::string FormatJsonVerdict(const ManifestEntry* entry, const Verdict& verdict);

// Digests what `entry` stands for, and compares. Fails only if the entry or the flags are at fault.
absl::StatusOr<Verdict> CheckEntry(const ManifestEntry& entry, const CheckOptions& options);

// The same with `table` in place of the source that `options.against` names.
absl::StatusOr<Verdict> CheckEntry(const ManifestEntry& entry, const CheckOptions& options,
                                   std::unique_ptr<input::Dataset> table);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_CHECK_H_
