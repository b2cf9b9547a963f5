#ifndef CURVESUM_VERIFY_LIVE_FOLLOWER_H_
#define CURVESUM_VERIFY_LIVE_FOLLOWER_H_

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "curvesum/input/feed.h"

namespace curvesum::verify {

using LiveClock = std::chrono::steady_clock;

// Tells how far a copy has followed its source, from the feeds of the looks at both.
class Follower {
 public:
  // The two alternate, beginning with the copy. The second returns the number of the look, from 1.
  void SawCopy(std::span<const input::Feed> feeds, LiveClock::time_point now);
  uint32_t SawSource(std::span<const input::Feed> feeds, LiveClock::time_point now);

  // Whether the copy has been shown to follow this source.
  bool is_linked() const { return !link_.empty(); }
  // Without a link, only a row that is seen to arrive shows it.
  void SawArrival() { has_arrival_ = true; }
  bool is_shown() const { return is_linked() || has_arrival_; }
  bool of_statements() const { return of_statements_; }

  // The last look at the source all of whose changes the copy had at its own last look, or 0.
  uint32_t passed() const { return passed_; }
  // When the first look that it has not passed was taken.
  std::optional<LiveClock::time_point> behind_since() const;

  const input::LogPosition& position() const { return position_; }
  LiveClock::time_point moved_at() const { return moved_at_; }

 private:
  struct Mark {
    input::LogPosition position;
    uint32_t look;  // The last that had this position.
    LiveClock::time_point time;
    bool is_flushed = false;
  };

  std::vector<input::Feed> of_copy_;
  std::string link_;  // The name of the feed.
  bool has_arrival_ = false;
  bool of_statements_ = false;
  uint32_t looks_ = 0;
  uint32_t passed_ = 0;
  std::deque<Mark> marks_;  // That it has yet to pass.
  input::LogPosition confirmed_;
  input::LogPosition position_;
  LiveClock::time_point moved_at_;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_LIVE_FOLLOWER_H_
