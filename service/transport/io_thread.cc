#include "curvesum/service/transport/io_thread.h"

#include <algorithm>
#include <utility>

namespace curvesum::service {
namespace {

// It stays in the second-level cache.
constexpr size_t kReadBytes = size_t{256} << 10;

}  // namespace

IoThread::IoThread(const ConnectionContext& context)
    : context_(context),
      read_buffer_(kReadBytes),
      turn_(loop_, [this] { TakeTurn(); }),
      running_(nullptr, [this](void*) { loop_.Stop(); }),
      thread_([this] { loop_.Run(); }) {}

IoThread::~IoThread() {
  loop_.Post([this] {
    in_turn_.clear();
    connections_.clear();
    running_.reset();
  });
}

void IoThread::Adopt(int descriptor, std::shared_ptr<SSL_CTX> tls, Peer peer, SlotPool::Slot slot) {
  loop_.Post(
      [this, descriptor, tls = std::move(tls), peer = std::move(peer), slot = std::move(slot)] {
        auto connection =
            std::make_unique<Connection>(context_, *this, descriptor, tls.get(), peer, slot);
        Connection* const key = connection.get();
        connections_.emplace(key, std::move(connection));
      });
}

void IoThread::ForEachConnection(void (Connection::*action)()) {
  loop_.Post([this, action] {
    for (const auto& [key, connection] : connections_) (*connection.*action)();
  });
}

void IoThread::ReadInTurn(Connection& connection) {
  if (std::ranges::find(in_turn_, &connection) != in_turn_.end()) return;
  if (in_turn_.empty()) turn_.TriggerAfter({});
  in_turn_.push_back(&connection);
}

void IoThread::Close(Connection& connection) {
  std::erase(in_turn_, &connection);
  connections_.erase(&connection);
}

void IoThread::TakeTurn() {
  if (in_turn_.empty()) return;
  Connection* const connection = in_turn_.front();
  in_turn_.pop_front();
  if (!in_turn_.empty()) turn_.TriggerAfter({});
  connection->Read();
}

}  // namespace curvesum::service
