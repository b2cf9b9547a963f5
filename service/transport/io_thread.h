#ifndef CURVESUM_SERVICE_TRANSPORT_IO_THREAD_H_
#define CURVESUM_SERVICE_TRANSPORT_IO_THREAD_H_

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "curvesum/service/transport/connection.h"
#include "curvesum/service/transport/events.h"

namespace curvesum::service {

// A thread, and the connections that live on it.
class IoThread {
 public:
  explicit IoThread(const ConnectionContext& context);
  // Closes the connections, and waits for the end of their calls.
  ~IoThread();

  // Any thread may call these.
  void Adopt(int descriptor, std::shared_ptr<SSL_CTX> tls, Peer peer, SlotPool::Slot slot);
  void ForEachConnection(void (Connection::*action)());

  // The rest is for code on this thread.
  EventLoop& loop() { return loop_; }
  std::span<char> read_buffer() { return read_buffer_; }
  std::string& write_buffer() { return write_buffer_; }
  // Queues a connection that has more to read. The others are looked at between any two turns, so
  // large uploads delay a small call very little.
  void ReadInTurn(Connection& connection);
  void Close(Connection& connection);
  // A call keeps a copy of this, since it can outlast its connection.
  std::shared_ptr<void> KeepRunning() const { return running_; }

 private:
  void TakeTurn();

  const ConnectionContext& context_;
  EventLoop loop_;
  std::vector<char> read_buffer_;
  std::string write_buffer_;
  Event turn_;
  std::deque<Connection*> in_turn_;
  std::map<Connection*, std::unique_ptr<Connection>> connections_;
  std::shared_ptr<void> running_;
  std::jthread thread_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_TRANSPORT_IO_THREAD_H_
