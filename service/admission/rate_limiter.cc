#include "curvesum/service/admission/rate_limiter.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace curvesum::service {

absl::Status RateLimiter::Take(const std::string& client, uint64_t amount, Clock::time_point now) {
  constexpr Clock::duration kMinute = std::chrono::minutes(1);
  if (absl::Status status = limit_.Check(amount, "points"); !status.ok()) return status;
  const Clock::duration cost(
      static_cast<int64_t>(__int128{kMinute.count()} * amount / limit_.value));
  const std::scoped_lock lock(mutex_);
  if (now >= next_cleaning_) {
    std::erase_if(full_at_, [&](const auto& entry) { return entry.second <= now; });
    next_cleaning_ = now + kMinute;
  }
  Clock::time_point& full_at = full_at_[client];
  const Clock::time_point then = std::max(full_at, now) + cost;
  if (then > now + kMinute)
    return limit_.Reached(
        absl::StrCat("this client is at its limit of ", limit_.value, " points a minute"));
  full_at = then;
  return absl::OkStatus();
}

}  // namespace curvesum::service
