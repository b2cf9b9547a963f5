#ifndef CURVESUM_SERVICE_CALL_H_
#define CURVESUM_SERVICE_CALL_H_

#include <atomic>
#include <chrono>
#include <memory>

#include "absl/status/status.h"
#include "curvesum/service/budget.h"
#include "curvesum/service/handler.h"
#include "curvesum/service/metrics.h"
#include "curvesum/service/work_pool.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/byte_buffer.h"

namespace curvesum::service {

// What all calls share.
struct Resources {
  Resources(const Limits& given_limits, int threads) : limits(given_limits), pool(threads) {}

  const Limits limits;
  Budget requests{limits.queued_requests};
  Budget bytes{limits.queued_bytes};
  Budget streams{limits.streams};
  Metrics metrics;
  WorkPool pool;
};

// Takes the requests of one RPC through admission, the pool and its handler, one at a time.
// Requests stay serialized until they are on the pool, so gRPC's threads do not even parse them.
class Call : private Job {
 public:
  Call(Resources& resources, Method method, std::unique_ptr<Handler> handler,
       grpc::CallbackServerContext& context);
  // Counts the call.
  ~Call() override;

 protected:
  // Takes over the bytes of `request`. Calls OnProcessed once, on any thread and maybe at once,
  // with the response so far in `response` if all went well.
  void Process(grpc::ByteBuffer& request, grpc::ByteBuffer& response);
  virtual void OnProcessed(const absl::Status& status) = 0;

  // Ends the last request's claim on the queue, when its response is sent or needs no sending.
  void LeaveQueue();
  // Claims one of the places for streams.
  absl::Status OpenStream();
  // Stops the work. Any thread may call it.
  void Cancel() { cancelled_ = true; }
  // The status to finish the RPC with, which is not OK if the call was cancelled.
  grpc::Status Outcome(absl::Status status);

 private:
  size_t Start() override;
  void RunSlice(size_t slice) override { handler_->RunSlice(slice); }
  bool Cancelled() const override { return cancelled_; }
  void End(bool all_slices_ran) override;

  absl::Status ReserveBytes(uint64_t bytes);
  absl::StatusOr<Work> ParseAndPlan();
  absl::Status CancellationStatus() const;

  Resources& resources_;
  const Method method_;
  const std::unique_ptr<Handler> handler_;
  grpc::CallbackServerContext& context_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<bool> cancelled_ = false;
  absl::StatusCode code_ = absl::StatusCode::kUnknown;
  uint64_t requests_seen_ = 0;

  Budget::Share stream_share_;
  Budget::Share request_share_;
  Budget::Share byte_share_;
  grpc::ByteBuffer request_;
  grpc::ByteBuffer* response_ = nullptr;
  absl::StatusOr<Work> work_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_CALL_H_
