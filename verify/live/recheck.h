#ifndef CURVESUM_VERIFY_LIVE_RECHECK_H_
#define CURVESUM_VERIFY_LIVE_RECHECK_H_

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/input/feed.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/diff/row_store.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/live/follower.h"
#include "curvesum/verify/sides/limits.h"

namespace curvesum::verify {

// The snapshots in which one table of a live diff is scanned. They end with it at the latest.
class LiveSnapshots {
 public:
  explicit LiveSnapshots(const SidePair& sides) : sides_(sides) {}
  LiveSnapshots(const LiveSnapshots&) = delete;
  LiveSnapshots& operator=(const LiveSnapshots&) = delete;
  ~LiveSnapshots() { End(); }

  // The copy's comes first, so that it shows nothing that the source's does not.
  absl::Status Begin();
  void End();

  Follower& follower() { return follower_; }

 private:
  const SidePair& sides_;
  std::array<bool, 2> begun_ = {};
  Follower follower_;
};

struct RecheckOptions {
  std::string subject;  // As a message names the table.
  size_t columns;
  std::vector<size_t> key;
  // Whether two records that are not equal count as that, or null.
  std::function<bool(std::string_view left, std::string_view right)> are_close;
  std::chrono::seconds settle;
  int tries;  // The number of this scan of the table, from 1.
  MemoryLimits memory;
  // Where an earlier table saw the copy stand for all its time. It is kept up to date.
  std::optional<input::LogPosition>& stalled_at;
};

struct Rechecked {
  std::array<RowStore, 2> rows;         // Those that are different or undecided.
  std::array<uint64_t, 2> copies = {};  // The sum of their counts.
  LiveOutcome outcome = {};
};

// Reads the keys of the rows that the scan found again, until each has a verdict or the time is
// over. It ends the snapshots of the scan. It is aborted if only another scan can tell more.
absl::StatusOr<Rechecked> Recheck(const SidePair& sides, LiveSnapshots& snapshots,
                                  std::array<RowStore, 2> rows, const MultisetSum& like,
                                  const RecheckOptions& options);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_LIVE_RECHECK_H_
