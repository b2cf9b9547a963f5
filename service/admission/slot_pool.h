#ifndef CURVESUM_SERVICE_ADMISSION_SLOT_POOL_H_
#define CURVESUM_SERVICE_ADMISSION_SLOT_POOL_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/service/admission/limits.h"

namespace curvesum::service {

// A number of slots, which callers take or are refused at once. Thread-safe.
class SlotPool {
 public:
  // The last copy gives the slot back.
  using Slot = std::shared_ptr<void>;

  explicit SlotPool(const Limit& limit) : limit_(limit) {}

  absl::StatusOr<Slot> Take() { return TakeAllBut(0); }
  // For a caller that may stay long. It leaves an eighth of the slots to the others.
  absl::StatusOr<Slot> TakeForLong() { return TakeAllBut(limit_.value / 8); }
  // Turns a caller away for a reason of its own.
  absl::Status Refuse(std::string_view why);

  uint64_t used() const;
  // Whether a caller was refused a moment ago.
  bool wanted() const;
  // The same, but true only once for each refusal.
  bool AnswerRefusal();

 private:
  using Clock = std::chrono::steady_clock;

  absl::StatusOr<Slot> TakeAllBut(uint64_t kept);
  bool RefusedLately() const;

  const Limit limit_;
  mutable std::mutex mutex_;
  uint64_t used_ = 0;
  uint64_t refusals_ = 0;
  Clock::time_point refusals_lapse_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_ADMISSION_SLOT_POOL_H_
