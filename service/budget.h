#ifndef CURVESUM_SERVICE_BUDGET_H_
#define CURVESUM_SERVICE_BUDGET_H_

#include <atomic>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/service/limits.h"

namespace curvesum::service {

// A quantity that calls share, up to a limit. Thread-safe.
class Budget {
 public:
  explicit Budget(const Limit& limit) : limit_(limit) {}

  uint64_t used() const { return used_; }

  // The part of a budget that one call holds, and gives back at its end. Not thread-safe.
  class Share {
   public:
    explicit Share(Budget& budget) : budget_(&budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { Release(); }

    // Holds at least `amount` from now on, or fails at once and holds what it did.
    absl::Status RaiseTo(uint64_t amount) {
      if (amount <= held_) return absl::OkStatus();
      const Limit& limit = budget_->limit_;
      if (absl::Status status = limit.Check(amount, "memory for this request"); !status.ok())
        return status;
      uint64_t used = budget_->used_;
      do {
        if (used + amount - held_ > limit.value) {
          return absl::ResourceExhaustedError(absl::StrCat(
              "the server is at its limit of ", limit.value, " (", limit.flag, "); retry later"));
        }
      } while (!budget_->used_.compare_exchange_weak(used, used + amount - held_));
      held_ = amount;
      return absl::OkStatus();
    }

    void Release() {
      if (held_ > 0) budget_->used_ -= held_;
      held_ = 0;
    }

   private:
    Budget* budget_;
    uint64_t held_ = 0;
  };

 private:
  Limit limit_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_BUDGET_H_
