// The rule by which a row that differed in two snapshots is settled, or found different.
//
// A round is *sure* if the source's row is as it was at an earlier look, and the copy had passed
// that look when it was read. A healthy copy then has that very row.

#ifndef CURVESUM_VERIFY_LIVE_ROW_WATCH_H_
#define CURVESUM_VERIFY_LIVE_ROW_WATCH_H_

#include <chrono>
#include <cstdint>
#include <vector>

#include "curvesum/verify/live/follower.h"

namespace curvesum::verify {

// The rows of one key, as one side showed them.
struct Sight {
  uint64_t value = 0;    // A hash of them. It is 0 if there are none.
  uint64_t version = 0;  // It is 0 if the engine does not tell.

  friend bool operator==(const Sight&, const Sight&) = default;
};

// A look at the copy, and then one at the source.
struct Round {
  Sight copy;
  Sight source;
  bool agree;  // Whether their rows count as equal.
  LiveClock::time_point now;
  uint32_t look;  // The number of the second.
  bool is_last;   // Whether the time is over.
};

// What the looks at one key have shown.
struct RowWatch {
  enum class Verdict : uint8_t { kOpen, kSettled, kDifferent };

  // How long a row has to hold still. A replica can show a commit a moment before its source does.
  static constexpr std::chrono::milliseconds kStill{500};

  // A value that the source had from this look on.
  struct Value {
    uint64_t hash;
    uint64_t look;
  };

  // From the snapshots of the scan, of which the copy's came first.
  static RowWatch Start(Sight copy, Sight source, bool is_count);

  // `history` belongs to this watch, and starts empty.
  Verdict Add(const Round& round, Follower& follower, std::vector<Value>& history);

  // Whether it can do with a look now and then, since it only waits for the copy or for the end.
  bool is_waiting(const Follower& follower) const;

  Sight source;
  uint64_t copy = 0;
  bool is_count = false;  // Whether the table has no key.

  uint32_t anchor = 1;  // The look at the source that the copy has to pass.
  LiveClock::time_point looked_at = {};
  LiveClock::time_point source_since = {};
  LiveClock::time_point copy_since = {};
  uint32_t still_looks = 0;
  uint32_t source_changes = 0;
  bool copy_moved = false;
  bool changed_in_recheck = false;  // The source, after the first round.
  bool agreed = false;              // In the last sure round.
  bool differed = false;            // In any since the source last changed.
  bool lacks_proof = false;         // Whether it would settle, if the copy were shown to follow.
  int32_t votes = 0;                // The sure rounds that agreed, less those that did not.
  uint64_t taken = 0;      // The first of the source's values that the copy was seen to have,
  bool has_taken = false;  // if there is one.
  bool toggles = true;     // Whether the source has shown no more than two values.

 private:
  void Note(const Round& round, const Follower& follower, std::vector<Value>& history);
  bool is_still() const;
  bool may_drift(const Follower& follower) const { return is_count || follower.of_statements(); }
  Verdict Judge(const Round& round, const Follower& follower);
  bool HasTakenTwo(uint64_t value, const std::vector<Value>& history);
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_LIVE_ROW_WATCH_H_
