// Any bytes, as what a client says after the preface of HTTP/2, in pieces of any size.

#include <list>
#include <string>
#include <string_view>
#include <utility>

#include "curvesum/service/transport/message_buffer.h"
#include "curvesum/service/transport/session.h"
#include "curvesum/tests/fuzz/fuzz.h"

namespace curvesum::testing {
namespace {

using namespace curvesum::service;

// Sends each message back, and fails on one that is not small.
class Echo final : public Stream::Receiver {
 public:
  explicit Echo(Stream& stream) : stream_(&stream) {}

  void OnData(std::string_view bytes) override {
    received_.Append(bytes);
    unread_ += bytes;
  }
  void OnEnd() override { ended_ = true; }
  void OnSent(size_t /*bytes*/) override {}
  void OnClose(bool /*complete*/) override { stream_ = nullptr; }
  void Wake() override {}

  void Advance() {
    if (stream_ == nullptr) return;
    if (const auto next = received_.next()) {
      if (next->size > 1000)
        return std::exchange(stream_, nullptr)->Finish(absl::AbortedError(unread_));
      received_.Open();
    }
    stream_->Allow(received_.missing(), received_.missing());
    if (!received_.whole() || stream_->sending()) return;
    const std::string message(received_.Take().view());
    CURVESUM_CHECK(message == unread_.substr(MessageBuffer::kPrefixBytes, message.size()));
    unread_.erase(0, MessageBuffer::kPrefixBytes + message.size());
    CURVESUM_CHECK(received_.held() == unread_.size());
    stream_->Send(message, ended_);
  }

 private:
  Stream* stream_;
  MessageBuffer received_;
  std::string unread_;
  bool ended_ = false;
};

}  // namespace

void Fuzz(std::string_view input) {
  const size_t piece = 1 + TakeByte(input);
  std::list<Echo> calls;
  Session session(8, [&](Stream& stream) -> Echo& { return calls.emplace_back(stream); }, [] {});
  CURVESUM_CHECK(session.Input(NGHTTP2_CLIENT_MAGIC));
  for (size_t at = 0; at < input.size(); at += piece) {
    if (!session.Input(input.substr(at, piece))) return;
    for (Echo& call : calls) call.Advance();
    std::string out;
    if (!session.Output(out, piece)) return;
  }
}

}  // namespace curvesum::testing
