#ifndef CURVESUM_SERVICE_PLACES_H_
#define CURVESUM_SERVICE_PLACES_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/service/limits.h"

namespace curvesum::service {

// A number of places, which callers take or are refused at once. Thread-safe.
class Places {
 public:
  // The last copy gives the place back.
  using Place = std::shared_ptr<void>;

  explicit Places(const Limit& limit) : limit_(limit) {}

  absl::StatusOr<Place> Take() { return TakeAllBut(0); }
  // For a caller that may stay long. It leaves an eighth of the places to the others.
  absl::StatusOr<Place> TakeForLong() { return TakeAllBut(limit_.value / 8); }
  // Turns a caller away for a reason of its own.
  absl::Status Refuse(std::string_view why);

  uint64_t used() const;
  // Whether a caller was refused a moment ago.
  bool wanted() const;
  // The same, but true only once for each refusal.
  bool AnswerRefusal();

 private:
  using Clock = std::chrono::steady_clock;

  absl::StatusOr<Place> TakeAllBut(uint64_t kept);
  bool RefusedLately() const;

  const Limit limit_;
  mutable std::mutex mutex_;
  uint64_t used_ = 0;
  uint64_t refusals_ = 0;
  Clock::time_point refusals_lapse_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_PLACES_H_
