// Joins gRPC's three kinds of reactor to Call.

#include "curvesum/service/hash_service.h"

#include <utility>

#include "curvesum/proto/curvesum.grpc.pb.h"

namespace curvesum::service {
namespace {

using grpc::ByteBuffer;
using grpc::CallbackServerContext;

// It owns itself, and ends when gRPC is done with it.
template <class Reactor>
class ReactorCall : public Reactor, protected Call {
 public:
  ReactorCall(Resources& resources, Method method, std::unique_ptr<Handler> handler,
              CallbackServerContext* context)
      : Call(resources, method, std::move(handler), *context) {}

 protected:
  void FinishWith(const absl::Status& status) { this->Finish(Outcome(status)); }

  // Reads the next request of a stream, unless `status` is an error.
  void ReadOrFail(const absl::Status& status, ByteBuffer& request) {
    if (!status.ok()) return FinishWith(status);
    LeaveQueue();
    this->StartRead(&request);
  }

 private:
  void OnCancel() final { Cancel(); }
  void OnDone() final { delete this; }
};

class UnaryCall final : public ReactorCall<grpc::ServerUnaryReactor> {
 public:
  using ReactorCall::ReactorCall;

  UnaryCall* Begin(const ByteBuffer* request, ByteBuffer* response) {
    // Taking the bytes, rather than sharing them, frees them as soon as they are parsed.
    Process(*const_cast<ByteBuffer*>(request), *response);
    return this;
  }

 private:
  void OnProcessed(const absl::Status& status) override { FinishWith(status); }
};

// Reads a request only when the one before is done, so flow control holds back a fast client.
class ClientStreamCall final : public ReactorCall<grpc::ServerReadReactor<ByteBuffer>> {
 public:
  using ReactorCall::ReactorCall;

  ClientStreamCall* Begin(ByteBuffer* response) {
    response_ = response;
    ReadOrFail(OpenStream(), request_);
    return this;
  }

 private:
  void OnReadDone(bool ok) override {
    ended_ = !ok;
    if (ended_ && response_->Valid()) return FinishWith(absl::OkStatus());
    // A stream with no requests goes on with an empty one.
    Process(request_, *response_);
  }

  void OnProcessed(const absl::Status& status) override {
    if (ended_) return FinishWith(status);
    ReadOrFail(status, request_);
  }

  ByteBuffer request_;
  ByteBuffer* response_ = nullptr;
  bool ended_ = false;
};

// Reads a request only when the response before it is sent, so a slow reader holds just one.
class BidiCall final : public ReactorCall<grpc::ServerBidiReactor<ByteBuffer, ByteBuffer>> {
 public:
  using ReactorCall::ReactorCall;

  BidiCall* Begin() {
    ReadOrFail(OpenStream(), request_);
    return this;
  }

 private:
  void OnReadDone(bool ok) override {
    if (!ok) return FinishWith(absl::OkStatus());
    Process(request_, response_);
  }

  void OnProcessed(const absl::Status& status) override {
    if (!status.ok()) return FinishWith(status);
    StartWrite(&response_);
  }

  void OnWriteDone(bool ok) override {
    response_.Clear();
    ReadOrFail(ok ? absl::OkStatus() : absl::CancelledError("the response could not be sent"),
               request_);
  }

  ByteBuffer request_;
  ByteBuffer response_;
};

using Api = v1::CurveHashService;
using RawService = Api::WithRawCallbackMethod_HashToCurve<
    Api::WithRawCallbackMethod_StreamHashToCurve<Api::WithRawCallbackMethod_HashMultiset<
        Api::WithRawCallbackMethod_StreamHashMultiset<Api::WithRawCallbackMethod_MergeDigests<
            Api::WithRawCallbackMethod_GetServerInfo<Api::Service>>>>>>;

class HashService final : public RawService {
 public:
  explicit HashService(Resources& resources) : resources_(resources) {}

  grpc::ServerUnaryReactor* HashToCurve(CallbackServerContext* context, const ByteBuffer* request,
                                        ByteBuffer* response) override {
    return New<UnaryCall>(Method::kHashToCurve, NewHashToCurveHandler, context)
        ->Begin(request, response);
  }
  grpc::ServerBidiReactor<ByteBuffer, ByteBuffer>* StreamHashToCurve(
      CallbackServerContext* context) override {
    return New<BidiCall>(Method::kStreamHashToCurve, NewHashToCurveHandler, context)->Begin();
  }
  grpc::ServerUnaryReactor* HashMultiset(CallbackServerContext* context, const ByteBuffer* request,
                                         ByteBuffer* response) override {
    return New<UnaryCall>(Method::kHashMultiset, NewMultisetHandler, context)
        ->Begin(request, response);
  }
  grpc::ServerReadReactor<ByteBuffer>* StreamHashMultiset(CallbackServerContext* context,
                                                          ByteBuffer* response) override {
    return New<ClientStreamCall>(Method::kStreamHashMultiset, NewMultisetHandler, context)
        ->Begin(response);
  }
  grpc::ServerUnaryReactor* MergeDigests(CallbackServerContext* context, const ByteBuffer* request,
                                         ByteBuffer* response) override {
    return New<UnaryCall>(Method::kMergeDigests, NewMergeHandler, context)
        ->Begin(request, response);
  }
  grpc::ServerUnaryReactor* GetServerInfo(CallbackServerContext* context, const ByteBuffer* request,
                                          ByteBuffer* response) override {
    return New<UnaryCall>(Method::kGetServerInfo, NewInfoHandler, context)
        ->Begin(request, response);
  }

 private:
  template <class Kind>
  Kind* New(Method method, std::unique_ptr<Handler> (*new_handler)(const Limits&),
            CallbackServerContext* context) {
    return new Kind(resources_, method, new_handler(resources_.limits), context);
  }

  Resources& resources_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewHashService(Resources& resources) {
  return std::make_unique<HashService>(resources);
}

}  // namespace curvesum::service
