#ifndef CURVESUM_VERIFY_LIVE_CANDIDATE_H_
#define CURVESUM_VERIFY_LIVE_CANDIDATE_H_

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/verify/live/row_watch.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// A key whose rows differed in the snapshots of the scan.
struct Candidate {
  // Takes one off the front of a run of entries.
  static Candidate Take(std::string_view& entries);
  absl::Status AppendTo(BucketStore& store) const;

  // About the memory that it takes while it is looked at.
  size_t cost() const;

  std::string key;
  RowWatch watch = {};
  std::vector<RowWatch::Value> history = {};
  std::array<std::vector<FoundRow>, 2> rows = {};  // As they last differed.
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_LIVE_CANDIDATE_H_
