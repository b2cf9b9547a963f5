#include "curvesum/verify/live/follower.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "curvesum/input/feed.h"

namespace curvesum::verify {
namespace {

using input::Feed;
using input::LogRange;

constexpr size_t kMostMarks = 16384;

// Names alone can agree by chance. But a copy that was read first is not ahead of its own source.
bool Follows(const Feed& copy, const Feed& source) {
  const auto has = [](const Feed& feed, const std::string& origin) {
    return std::ranges::count(feed.position, origin, &LogRange::origin) != 0;
  };
  const auto is_ahead = [&](const LogRange& range) {
    return has(source, range.origin) && !Covers(source.position, {range});
  };
  return copy.name == source.name && (source.origin.empty() || has(copy, source.origin)) &&
         std::ranges::none_of(copy.position, is_ahead);
}

}  // namespace

void Follower::SawCopy(std::span<const Feed> feeds, LiveClock::time_point now) {
  of_copy_.assign(feeds.begin(), feeds.end());
  const auto feed = std::ranges::find(feeds, link_, &Feed::name);
  if (feed == feeds.end()) return;
  // A subscriber that fails starts again from an earlier place, and then has none for a while.
  if (!Covers(position_, feed->position)) {
    position_ = feed->position;
    moved_at_ = now;
  }
  const auto has_passed = [&](const Mark& mark) {
    return Covers(position_, mark.position) ||
           (Covers(feed->reported, mark.position) && Covers(confirmed_, mark.position));
  };
  for (; !marks_.empty() && has_passed(marks_.front()); marks_.pop_front())
    passed_ = marks_.front().look;
}

uint32_t Follower::SawSource(std::span<const Feed> feeds, LiveClock::time_point now) {
  ++looks_;
  for (const Feed& source : feeds) {
    of_statements_ |= source.of_statements;
    for (const Feed& copy : of_copy_) {
      if (is_linked() || !Follows(copy, source)) continue;
      link_ = source.name;
      position_ = copy.position;
      moved_at_ = now;
    }
  }
  const auto feed = std::ranges::find(feeds, link_, &Feed::name);
  if (feed == feeds.end()) return looks_;
  confirmed_ = feed->reported;

  // The end of an idle server's log may not be sent for a long time. It then holds no commit.
  for (Mark& mark : marks_) {
    if (now - mark.time <
        std::chrono::milliseconds(std::min<uint64_t>(feed->flush_milliseconds, UINT32_MAX)))
      break;
    if (!std::exchange(mark.is_flushed, true) && Covers(mark.position, feed->flushed))
      mark.position = feed->flushed;
  }
  const bool is_new =
      marks_.empty() || marks_.back().is_flushed || marks_.back().position != feed->position;
  if (is_new && marks_.size() == kMostMarks) marks_.pop_back();
  if (is_new) marks_.push_back({feed->position, looks_, now});
  marks_.back().look = looks_;
  return looks_;
}

std::optional<LiveClock::time_point> Follower::behind_since() const {
  return marks_.empty() ? std::nullopt : std::optional(marks_.front().time);
}

}  // namespace curvesum::verify
