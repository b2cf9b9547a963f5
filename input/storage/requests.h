#ifndef CURVESUM_INPUT_STORAGE_REQUESTS_H_
#define CURVESUM_INPUT_STORAGE_REQUESTS_H_

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>

#include "curvesum/base/control.h"
#include "curvesum/base/status.h"
#include "curvesum/input/storage/bucket.h"

namespace curvesum::input {

// Runs requests to a bucket side by side, and waits for them in a way that can be stopped.
class Requests {
 public:
  // If its last copy goes before the work has begun, the work is left undone.
  template <typename Result>
  using Pending = std::shared_ptr<const std::shared_future<Result>>;

  Requests(std::unique_ptr<Bucket> bucket, Control* control)
      : bucket_(std::move(bucket)), control_(control) {}
  Requests(const Requests&) = delete;
  Requests& operator=(const Requests&) = delete;
  // Nothing can end a request to a silent store, so after an interruption it is left behind.
  ~Requests() {
    if (interrupted_ && !bucket_->Stop(std::chrono::seconds(1))) std::ignore = bucket_.release();
  }

  // `work` takes the bucket, gives a Status or a StatusOr, and must own all else that it uses.
  template <typename Work, typename Result = std::invoke_result_t<Work, Bucket&>>
  Pending<Result> Start(Work work) const {
    const auto promise = std::make_shared<std::promise<Result>>();
    const auto pending = std::make_shared<const std::shared_future<Result>>(promise->get_future());
    const absl::Status started = bucket_->Spawn(
        [promise, wanted = std::weak_ptr(pending), work = std::move(work), &bucket = *bucket_] {
          try {
            if (!wanted.expired()) promise->set_value(work(bucket));
          } catch (const std::bad_alloc&) {
            promise->set_value(OutOfMemory());
          }
        });
    if (!started.ok()) promise->set_value(started);
    return pending;
  }

  template <typename Result>
  Result Wait(const Pending<Result>& pending) const {
    while (control_ != nullptr &&
           pending->wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
      if (const absl::Status stop = control_->Check(); !stop.ok()) {
        interrupted_ = true;
        return stop;
      }
    }
    return pending->get();
  }

  template <typename Work>
  auto Run(Work work) const {
    return Wait(Start(std::move(work)));
  }

 private:
  std::unique_ptr<Bucket> bucket_;
  Control* control_;
  mutable std::atomic<bool> interrupted_ = false;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_REQUESTS_H_
