#ifndef CURVESUM_SERVICE_HANDLERS_SHARED_SUM_H_
#define CURVESUM_SERVICE_HANDLERS_SHARED_SUM_H_

#include <mutex>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/hash/multiset_workspace.h"

namespace curvesum::service {

// A sum that slices add to, from any thread.
class SharedSum {
 public:
  explicit SharedSum(const MultisetSum& start) : empty_(start.Empty()), sum_(start) {}

  // A sum of the same suite and domain, for a slice to fill and pass to Merge.
  MultisetSum Empty() const { return empty_; }

  absl::Status Merge(const MultisetSum& part) {
    const std::scoped_lock lock(mutex_);
    return sum_.Merge(part);
  }

  // Lets `update` add elements to a workspace that no other thread has. The workspace keeps them
  // and serves later slices, because emptying it costs as much as a few hundred elements.
  template <class Update>
  void WithWorkspace(Update update) {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) idle_.emplace_back(empty_);
    MultisetWorkspace workspace = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    update(workspace);
    lock.lock();
    idle_.push_back(std::move(workspace));
  }

  // Empties the workspaces into the sum, and frees them. Requires that no slice is running.
  void Settle() {
    for (MultisetWorkspace& workspace : std::exchange(idle_, {})) workspace.MoveInto(sum_);
  }

  // Of all that was merged or settled.
  Digest digest() const { return sum_.digest(); }

 private:
  const MultisetSum empty_;
  std::mutex mutex_;
  MultisetSum sum_;
  std::vector<MultisetWorkspace> idle_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_HANDLERS_SHARED_SUM_H_
