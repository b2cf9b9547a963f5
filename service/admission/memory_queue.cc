#include "curvesum/service/admission/memory_queue.h"

#include <algorithm>
#include <utility>

namespace curvesum::service {

MemoryQueue::Claim::Claim(MemoryQueue& queue, std::string owner, uint64_t bytes,
                          std::function<void()> on_grant)
    : queue_(queue), owner_(std::move(owner)), bytes_(bytes) {
  const std::scoped_lock lock(queue.mutex_);
  Owner& entry = queue.owners_[owner_];
  ++entry.claims;
  held_by_owner_ = &entry.held;
  queue.waiting_.push_back(this);
  queue.GrantWhatFits();
  on_grant_ = std::move(on_grant);
}

MemoryQueue::Claim::~Claim() {
  const std::scoped_lock lock(queue_.mutex_);
  if (granted_) {
    queue_.used_ -= bytes_;
    *held_by_owner_ -= bytes_;
  } else {
    queue_.waiting_.remove(this);
  }
  if (--queue_.owners_[owner_].claims == 0) queue_.owners_.erase(owner_);
  queue_.GrantWhatFits();
}

uint64_t MemoryQueue::used() const {
  const std::scoped_lock lock(mutex_);
  return used_;
}

size_t MemoryQueue::waiting() const {
  const std::scoped_lock lock(mutex_);
  return waiting_.size();
}

void MemoryQueue::GrantWhatFits() {
  while (!waiting_.empty()) {
    const auto next = std::ranges::min_element(
        waiting_, {}, [](const Claim* claim) { return *claim->held_by_owner_; });
    Claim& claim = **next;
    if (used_ > 0 && used_ + claim.bytes_ > capacity_) return;
    waiting_.erase(next);
    used_ += claim.bytes_;
    *claim.held_by_owner_ += claim.bytes_;
    claim.granted_ = true;
    if (claim.on_grant_) claim.on_grant_();
  }
}

}  // namespace curvesum::service
