// The job of `curvesum diff`.

#ifndef CURVESUM_VERIFY_DIFF_DIFF_H_
#define CURVESUM_VERIFY_DIFF_DIFF_H_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/hash/suite.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/job/recipe.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

struct DiffSide {
  std::string name;  // As the user gave it. Its ending may tell the format.
  std::unique_ptr<Side> side;
  GivenFlags flags = {};
};

struct DiffOptions {
  // These two are a sketch's, if there is one and they are not given.
  std::optional<Suite> suite = {};
  std::optional<std::string> domain = {};
  std::vector<std::string> key = {};   // None means the primary key, if a side has one.
  std::optional<uint64_t> limit = {};  // On the changes that are shown.
  bool as_is = false;                  // Whether no type carries from one side to the other.
  MemoryLimits memory = {};
  std::optional<int> threads = {};
};

// Calls open(0) and open(1), which make the sides of these names. A database may have to wait for a
// lock, so if the left is one the right opens meanwhile, unless that could wait for a user or a
// pipe.
absl::Status OpenBothSides(const std::array<DiffSide, 2>& sides, Control& control,
                           const std::function<absl::Status(size_t side)>& open);

// Tells `listener` how the sides differ. It hears nothing unless both have been read to their end.
// `control` is the one that the sides were given.
absl::StatusOr<DiffResult> Diff(const std::array<DiffSide, 2>& sides, const DiffOptions& options,
                                Control& control, DiffListener& listener,
                                std::optional<TableInSet> table = {});

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_DIFF_H_
