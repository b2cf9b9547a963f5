#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_COPY_POOL_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_COPY_POOL_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/input/engines/postgresql/connection.h"
#include "curvesum/input/engines/waits.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

// Runs statements of COPY on the connection that holds the locks, and on helpers that join its
// snapshot. One thread waits for all of them. What a helper cannot start, the first connection
// does.
class CopyPool {
 public:
  struct Request {
    std::string select;
    std::optional<uint64_t> part = {};
  };

  // The first argument must outlive it.
  CopyPool(PostgresConnection& first, int connections, std::shared_ptr<Waits> waits);

  bool has_helpers() const { return connections_ > 1 && !first_.sql_to_join().empty(); }

  // Begins to read one table. Helpers take part only if it is `shared`. Connections that have
  // nothing else to do read the small tables `ahead`, which later calls may ask for.
  void Start(std::vector<Request> requests, bool shared, std::span<const std::string> ahead);
  // Gets rows of one request, as text, or none at the end.
  absl::Status Fetch(Chunk& chunk);
  // The rest of the table is not wanted.
  void Drop();
  // Waits until the first connection is free again.
  absl::Status Settle();
  // The same, before the snapshot ends. It also drops the helpers, and what was read ahead.
  absl::Status Release();

 private:
  struct Copy {
    enum class Use : uint8_t { kNow, kLater, kNever };

    Request request;
    Use use;
    bool shared = true;
    bool sent = false;
    bool begun = false;  // Whether some of its rows were passed on.
    bool done = false;
    std::string text = {};  // The rows that have come and were not.
    uint64_t rows = 0;
    uint64_t number = 0;  // Among those that helpers began.

    bool is_full() const;
  };
  using Copies = std::deque<std::shared_ptr<Copy>>;

  struct Lane {
    enum class State : uint8_t { kConnecting, kIdle, kBusy, kCopying, kClosed };

    PostgresHandle own{nullptr, PQfinish};  // A helper's.
    PGconn* handle = nullptr;
    State state = State::kIdle;
    short events = 0;  // What it waits for while it connects.

    bool failed_this_table = false;
    Copies sent = {};
    absl::Status error = {};  // Of what was sent.

    bool wants_input() const;
  };

  void Step(bool may_wait);
  bool is_finished() const;
  void FreeTheFirst();
  void Dispatch();
  Copies TakeWork(const Lane& lane);
  void Send(Lane& lane, const std::string& sql, bool single = false);
  void GoOnConnecting(Lane& lane);
  bool Receive(Lane& lane);
  bool Parse(Lane& lane);
  void Finish(Lane& lane);
  void Close(Lane& helper, const absl::Status& cause);

  PostgresConnection& first_;
  int connections_;
  std::shared_ptr<Waits> waits_;
  std::list<Lane> lanes_ = std::list<Lane>(1);  // That of the first connection comes first.
  bool started_helpers_ = false;
  bool lost_a_helper_ = false;

  Copies waiting_;  // Of this table, and not sent.
  Copies running_;  // Of this table, and with rows to come or to pass on.
  Copies ahead_;
  absl::Status status_;  // Of this table.
  uint64_t new_bytes_ = 0;

  // A helper's rows count only if the first connection still had its locks when the helper took its
  // own. Any later answer of the first shows that. These are numbers of copies.
  uint64_t last_begun_ = 0;
  uint64_t last_used_ = 0;     // By this table.
  uint64_t last_asked_ = 0;    // It had begun when the first connection was last sent something.
  uint64_t last_vouched_ = 0;  // The same for when that was last answered.
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_COPY_POOL_H_
