#include "curvesum/service/request_job.h"

#include <utility>

#include "curvesum/base/status.h"

namespace curvesum::service {

RequestJob::RequestJob(const Owner& owner, MessageBuffer::Message request,
                       std::unique_ptr<MemoryQueue::Claim> memory)
    : owner_(owner), request_memory_(std::move(memory)), request_(std::move(request)) {}

void RequestJob::Run() { owner_.resources.pool.Submit(*this); }

void RequestJob::RunHere() {
  for (size_t slice = 0, slices = Start(); slice < slices; ++slice) RunSlice(slice);
  Conclude(true);
}

void RequestJob::RunHereIfSlight() {
  constexpr size_t kQuickToParse = 1024;
  if (request_.size > kQuickToParse) return;
  Start();
  if (work_.is_slight) RunHere();
}

absl::Status RequestJob::ClaimMemory() {
  CURVESUM_ASSIGN_OR_RETURN(const uint64_t bytes, owner_.handler.Measure(request_.view()));
  if (bytes <= kSmallBytes) return absl::OkStatus();
  Resources& resources = owner_.resources;
  CURVESUM_RETURN_IF_ERROR(
      resources.limits.queued_bytes.Check(request_.size + bytes, "memory for this request"));
  work_memory_ = std::make_unique<MemoryQueue::Claim>(resources.work_memory, owner_.name, bytes,
                                                      owner_.on_grant);
  return absl::OkStatus();
}

size_t RequestJob::Start() {
  if (planned_) return work_.slices;
  const absl::Status measured = work_memory_ == nullptr ? ClaimMemory() : absl::OkStatus();
  if (lacks_memory()) return 0;
  const absl::StatusOr<WorkSize> work =
      measured.ok() ? owner_.handler.Plan(request_.view()) : measured;
  planned_ = true;
  if (work.ok()) {
    work_ = *work;
  } else {
    result_ = work.status();
  }
  return work_.slices;
}

void RequestJob::Conclude(bool all_slices_ran) {
  if (!planned_ || !all_slices_ran) return;
  if (!result_) result_ = owner_.handler.Conclude();
  request_ = {};
  request_memory_.reset();
}

void RequestJob::End(bool all_slices_ran) {
  Conclude(all_slices_ran);
  // The owner may be gone before this returns.
  const std::function<void()> on_end = owner_.on_end;
  on_end();
}

}  // namespace curvesum::service
