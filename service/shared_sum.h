#ifndef CURVESUM_SERVICE_SHARED_SUM_H_
#define CURVESUM_SERVICE_SHARED_SUM_H_

#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/hash/multiset.h"

namespace curvesum::service {

// A digest that slices add to, from any thread.
class SharedSum {
 public:
  explicit SharedSum(Multiset empty) : empty_(std::move(empty)), sum_(empty_) {}

  Digest digest() const { return sum_.digest(); }

  absl::Status Add(const Digest& part) {
    const std::scoped_lock lock(mutex_);
    return sum_.Merge(part);
  }

  // Lets `update` change a multiset that no other thread has. These are kept for later slices, as
  // settling one costs as much as a few hundred elements.
  template <class Update>
  void WithPart(Update update) {
    std::unique_lock lock(mutex_);
    if (parts_.empty()) parts_.push_back(empty_);
    Multiset part = std::move(parts_.back());
    parts_.pop_back();
    lock.unlock();
    update(part);
    lock.lock();
    parts_.push_back(std::move(part));
  }

  // Adds in the parts and frees them. Requires that no slice is running.
  absl::Status Settle() {
    absl::Status status;
    for (const Multiset& part : std::exchange(parts_, {})) status.Update(Add(part.digest()));
    return status;
  }

 private:
  const Multiset empty_;
  std::mutex mutex_;
  Multiset sum_;
  std::vector<Multiset> parts_;
};

template <class Response>
absl::StatusOr<std::string> DigestResponse(SharedSum& sum) {
  if (absl::Status status = sum.Settle(); !status.ok()) return status;
  Response response;
  response.set_digest(sum.digest().ToString());
  return response.SerializeAsString();
}

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_SHARED_SUM_H_
