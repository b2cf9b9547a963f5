#ifndef CURVESUM_SERVICE_TRANSPORT_CONNECTION_H_
#define CURVESUM_SERVICE_TRANSPORT_CONNECTION_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "curvesum/service/limits.h"
#include "curvesum/service/places.h"
#include "curvesum/service/transport/events.h"
#include "curvesum/service/transport/link.h"
#include "curvesum/service/transport/session.h"

namespace curvesum::service {

class IoThread;

// Who is at the other end.
struct Peer {
  std::string address;  // with its port, so no two connections have the same
  // What stays the same across its connections: the names in its certificate, or else its network.
  std::string identity;
};

// What the connections of a server share.
struct Host {
  const Limits& limits;
  Places& connections;
  // These are called on a connection's thread.
  std::function<Stream::Receiver&(Stream&, IoThread&, const Peer&)> accept;
  std::function<void(const Peer&, const absl::Status& why)> on_eviction;
  std::function<void(const Peer&, const char* why)> on_tls_failure;
};

// Moves bytes between a socket and its session, and closes it when it is done, stalled or idle.
class Connection {
 public:
  Connection(const Host& host, IoThread& thread, int descriptor, SSL_CTX* tls, Peer peer,
             Places::Place place);

  ~Connection();

  // Reads once. It may destroy the connection.
  void Read();
  // Takes no more calls, and closes after the last.
  void GoAway();
  void WakeCalls() { session_.WakeCalls(); }

 private:
  // These may destroy the connection too.
  void Write();
  void CheckTimes();

  void WatchSocket();

  const Host& host_;
  IoThread& thread_;
  Peer peer_;
  bool had_call_ = false;
  const Places::Place place_;
  Link link_;
  Event readable_;
  Event writable_;
  Event has_output_;
  Event timer_;
  Session session_;

  std::string unwritten_;
  Link::State reading_ = Link::State::kAwaitsReadable;
  Link::State writing_ = Link::State::kReady;
  bool going_away_ = false;
  bool ended_ = false;
  Clock::time_point used_at_ = Clock::now();
  std::optional<Clock::time_point> blocked_at_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_TRANSPORT_CONNECTION_H_
