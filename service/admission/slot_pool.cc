#include "curvesum/service/admission/slot_pool.h"

namespace curvesum::service {

absl::StatusOr<SlotPool::Slot> SlotPool::TakeAllBut(uint64_t kept) {
  std::unique_lock lock(mutex_);
  const bool full = used_ + kept >= limit_.value;
  if (!full) ++used_;
  lock.unlock();
  if (full) return Refuse("");
  return Slot(this, [this](void*) {
    const std::scoped_lock returning(mutex_);
    --used_;
  });
}

absl::Status SlotPool::Refuse(std::string_view why) {
  const std::scoped_lock lock(mutex_);
  refusals_ = RefusedLately() ? refusals_ + 1 : 1;
  refusals_lapse_ = Clock::now() + std::chrono::seconds(2);
  return limit_.Reached(why);
}

uint64_t SlotPool::used() const {
  const std::scoped_lock lock(mutex_);
  return used_;
}

bool SlotPool::wanted() const {
  const std::scoped_lock lock(mutex_);
  return RefusedLately();
}

bool SlotPool::AnswerRefusal() {
  const std::scoped_lock lock(mutex_);
  if (!RefusedLately() || refusals_ == 0) return false;
  --refusals_;
  return true;
}

bool SlotPool::RefusedLately() const { return Clock::now() < refusals_lapse_; }

}  // namespace curvesum::service
