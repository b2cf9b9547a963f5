#include "curvesum/verify/live/row_watch.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "curvesum/verify/live/follower.h"

namespace curvesum::verify {
namespace {

constexpr size_t kMostHistory = 4096;
// A row that the source has changed back to the copy's may be about to change again.
constexpr std::chrono::seconds kStillAfterReturning(3);
constexpr int32_t kVotesToSettle = 8;

}  // namespace

RowWatch RowWatch::Start(Sight copy, Sight source, bool is_count) {
  return {.source = source, .copy = copy.value, .is_count = is_count};
}

void RowWatch::Note(const Round& round, const Follower& follower, std::vector<Value>& history) {
  const bool is_first = history.empty();
  if (is_first) {
    history.push_back({source.value, anchor});
    source_since = copy_since = round.now;
  }
  looked_at = round.now;
  if (std::exchange(copy, round.copy.value) != copy) {
    copy_moved = true;
    copy_since = round.now;
  }
  ++still_looks;
  if (std::exchange(source, round.source) == source) return;

  anchor = round.look;
  source_since = round.now;
  still_looks = 1;
  ++source_changes;
  changed_in_recheck |= !is_first;
  agreed = differed = false;
  if (source.value == history.back().hash) return;
  toggles &= history.size() < 2 || source.value == history[history.size() - 2].hash;
  if (history.size() == kMostHistory) {
    const auto ahead = std::ranges::upper_bound(history, follower.passed(), {}, &Value::look);
    history.erase(history.begin(), ahead - std::min<ptrdiff_t>(ahead - history.begin(), 2));
  }
  if (history.size() < kMostHistory) history.push_back({source.value, round.look});
}

// Without a version, a row may have changed and changed back between two looks.
bool RowWatch::is_still() const {
  const uint32_t looks = source.version != 0 && !is_count ? 1 : source_changes == 0 ? 3 : 6;
  return looked_at - source_since >= kStill && still_looks >= looks;
}

bool RowWatch::is_waiting(const Follower& follower) const {
  return is_still() && (!follower.is_linked() || follower.passed() < anchor || agreed);
}

bool RowWatch::HasTakenTwo(uint64_t value, const std::vector<Value>& history) {
  if (std::ranges::find(history, value, &Value::hash) == history.end()) return false;
  if (!std::exchange(has_taken, true)) taken = value;
  return taken != value;
}

RowWatch::Verdict RowWatch::Judge(const Round& round, const Follower& follower) {
  agreed = round.agree;
  if (round.agree) {
    ++votes;
    if (!copy_moved) {
      const bool lasted = source.value == 0 || (round.is_last && source_changes <= 1) ||
                          round.now - source_since >= kStillAfterReturning;
      return is_still() && lasted ? Verdict::kSettled : Verdict::kOpen;
    }
    // A count that is one short agrees whenever the copy is one commit ahead.
    const bool is_plain = !may_drift(follower) || source_changes == 0;
    return is_plain || is_still() || (follower.is_linked() && votes >= kVotesToSettle)
               ? Verdict::kSettled
               : Verdict::kOpen;
  }

  const bool copy_is_still = round.now - copy_since >= kStill;
  if (!follower.is_linked())
    return round.is_last && !changed_in_recheck && copy_is_still ? Verdict::kDifferent
                                                                 : Verdict::kOpen;
  --votes;
  const bool has_version = source.version != 0 && !is_count;
  const bool is_second = std::exchange(differed, true);
  // MySQL may add a commit to its position only after it shows. The second round has a later one.
  if (!has_version && !is_second) anchor = round.look;
  return copy_is_still && (has_version || (is_second && is_still())) ? Verdict::kDifferent
                                                                     : Verdict::kOpen;
}

RowWatch::Verdict RowWatch::Add(const Round& round, Follower& follower,
                                std::vector<Value>& history) {
  const uint64_t copy_before = copy;
  const bool is_sure =
      round.source == source && (!follower.is_linked() || follower.passed() >= anchor);
  Note(round, follower, history);
  if (copy != copy_before && copy != 0 &&
      (round.agree || std::ranges::count(history, copy, &Value::hash) != 0))
    follower.SawArrival();
  const Verdict verdict = is_sure ? Judge(round, follower) : Verdict::kOpen;
  // The rows of a queue come and go, and then agree with a copy that has never had them.
  lacks_proof = verdict == Verdict::kSettled && source_changes != 0 && !follower.is_shown();
  if (verdict != Verdict::kOpen) return lacks_proof ? Verdict::kOpen : verdict;

  // A copy that adds to what it has runs through the source's values even if it is off by some.
  const bool follows = HasTakenTwo(copy_before, history) || HasTakenTwo(copy, history);
  return follows && source_changes >= 2 && !is_still() && (toggles || !may_drift(follower))
             ? Verdict::kSettled
             : Verdict::kOpen;
}

}  // namespace curvesum::verify
