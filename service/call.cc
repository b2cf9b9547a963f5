#include "curvesum/service/call.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/service/wire_census.h"
#include "grpcpp/support/proto_buffer_reader.h"

namespace curvesum::service {
namespace {

// A request that needs no more memory than this is bounded by the number of requests alone, so that
// large ones cannot shut it out.
constexpr uint64_t kSmallRequestBytes = uint64_t{128} << 10;

// Besides its repeated fields, a request has no more values than this.
constexpr uint64_t kOtherValues = 64;

absl::Status Malformed(const google::protobuf::Message& request) {
  return absl::InvalidArgumentError(
      absl::StrCat("the request is not a valid ", request.GetTypeName()));
}

}  // namespace

Call::Call(Resources& resources, Method method, std::unique_ptr<Handler> handler,
           grpc::CallbackServerContext& context)
    : resources_(resources),
      method_(method),
      handler_(std::move(handler)),
      context_(context),
      stream_share_(resources.streams),
      request_share_(resources.requests),
      byte_share_(resources.bytes) {}

Call::~Call() {
  resources_.metrics.CountCall(method_, code_, std::chrono::steady_clock::now() - start_);
}

void Call::Process(grpc::ByteBuffer& request, grpc::ByteBuffer& response) {
  ++requests_seen_;
  request_.Swap(&request);
  response_ = &response;
  absl::Status admitted = request_share_.RaiseTo(1);
  if (admitted.ok()) admitted = ReserveBytes(request_.Length());
  if (admitted.ok()) return resources_.pool.Submit(*this);
  request_.Clear();
  LeaveQueue();
  OnProcessed(admitted);
}

void Call::LeaveQueue() {
  request_share_.Release();
  byte_share_.Release();
}

absl::Status Call::OpenStream() { return stream_share_.RaiseTo(1); }

grpc::Status Call::Outcome(absl::Status status) {
  if (cancelled_ || context_.IsCancelled()) status = CancellationStatus();
  code_ = status.code();
  const bool names_request =
      code_ == absl::StatusCode::kInvalidArgument &&
      (method_ == Method::kStreamHashMultiset || method_ == Method::kStreamHashToCurve);
  const std::string place = names_request ? absl::StrCat("request ", requests_seen_ - 1, ": ") : "";
  return {static_cast<grpc::StatusCode>(code_), absl::StrCat(place, status.message())};
}

absl::Status Call::CancellationStatus() const {
  // A client's timer can fire just before ours would.
  const bool late =
      context_.deadline() <= std::chrono::system_clock::now() + std::chrono::milliseconds(5);
  return late ? absl::DeadlineExceededError("the deadline passed")
              : absl::CancelledError("the call was cancelled");
}

absl::Status Call::ReserveBytes(uint64_t bytes) {
  return bytes <= kSmallRequestBytes ? absl::OkStatus() : byte_share_.RaiseTo(bytes);
}

absl::StatusOr<Work> Call::ParseAndPlan() {
  google::protobuf::Message& request = handler_->NewRequest();
  uint64_t memory = request_.Length();
  if (memory > 0) {
    const auto size = static_cast<int>(memory);
    grpc::ProtoBufferReader census_reader(&request_);
    const std::optional<WireCensus> census =
        TakeCensus(census_reader, size, *request.GetDescriptor());
    if (!census) return Malformed(request);
    const Limit& limit = handler_->count_limit();
    if (census->values > 2 * limit.value + kOtherValues)
      return limit.Check(census->values, "values in the request");
    memory += census->overhead_bytes;
    if (absl::Status status = ReserveBytes(memory); !status.ok()) return status;
    grpc::ProtoBufferReader reader(&request_);
    if (!request.ParseFromBoundedZeroCopyStream(&reader, size)) return Malformed(request);
  }
  absl::StatusOr<Work> work = handler_->Plan();
  if (!work.ok()) return work;
  if (absl::Status status = ReserveBytes(memory + work->reply_bytes); !status.ok()) return status;
  return work;
}

size_t Call::Start() {
  work_ = ParseAndPlan();
  request_.Clear();
  return work_.ok() ? work_->slices : 0;
}

void Call::End(bool all_slices_ran) {
  absl::StatusOr<std::string> response = !all_slices_ran ? CancellationStatus()
                                         : work_.ok()    ? handler_->Conclude()
                                                         : work_.status();
  if (response.ok()) {
    resources_.metrics.CountWork(method_, work_->elements, work_->bytes);
    const grpc::Slice slice(*response);
    *response_ = grpc::ByteBuffer(&slice, 1);
  } else {
    // A client that does not read its error must not hold the memory of its request.
    handler_->NewRequest();
    LeaveQueue();
  }
  OnProcessed(response.status());
}

}  // namespace curvesum::service
