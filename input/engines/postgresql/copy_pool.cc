#include "curvesum/input/engines/postgresql/copy_pool.h"

#include <poll.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"

namespace curvesum::input {
namespace {

// Statements are sent together, to spare round trips.
constexpr size_t kMostRangesAtOnce = 64;
constexpr size_t kMostTablesAtOnce = 4;
// Of a table that is read ahead. The rest of it waits in the server.
constexpr size_t kMostBytesAhead = size_t{1} << 20;
constexpr size_t kBytesBeforeARow = 5;
// An interruption is noticed within this time.
constexpr int kPollMilliseconds = 20;

}  // namespace

bool CopyPool::Copy::is_full() const {
  return text.size() >= (use == Use::kNow ? Chunk::kBytes : kMostBytesAhead) && use != Use::kNever;
}

bool CopyPool::Lane::wants_input() const {
  return state == State::kBusy || (state == State::kCopying && !sent.front()->is_full());
}

CopyPool::CopyPool(PostgresConnection& first, int connections, std::shared_ptr<Waits> waits)
    : first_(first), connections_(connections), waits_(std::move(waits)) {}

void CopyPool::Start(std::vector<Request> requests, bool shared,
                     std::span<const std::string> ahead) {
  status_ = absl::OkStatus();
  for (Lane& lane : lanes_) lane.failed_this_table = false;
  Copies before = std::exchange(ahead_, {});
  const auto find = [&](const std::string& select) {
    const auto found = std::ranges::find_if(
        before, [&](const auto& each) { return each->request.select == select; });
    if (found == before.end()) return std::make_shared<Copy>(Copy{{select}, Copy::Use::kLater});
    std::shared_ptr<Copy> copy = std::move(*found);
    before.erase(found);
    return copy;
  };
  for (Request& request : requests) {
    const std::shared_ptr<Copy> copy = find(request.select);
    copy->request = std::move(request);
    copy->use = Copy::Use::kNow;
    copy->shared &= shared;
    (copy->sent ? running_ : waiting_).push_back(copy);
  }
  for (const std::string& select : ahead) ahead_.push_back(find(select));
  for (const std::shared_ptr<Copy>& copy : before) copy->use = Copy::Use::kNever;

  if (has_helpers() && (!ahead.empty() || (shared && requests.size() > 1)) &&
      !std::exchange(started_helpers_, true)) {
    for (int i = 1; i < connections_; ++i) {
      Lane& lane = lanes_.emplace_back(Lane{first_.StartAnother()});
      lane.handle = lane.own.get();
      lane.state = Lane::State::kConnecting;
      lane.events = POLLOUT;
      if (PQstatus(lane.handle) == CONNECTION_BAD) GoOnConnecting(lane);
    }
  }
  if (!ahead.empty()) Step(/*may_wait=*/false);
}

bool CopyPool::is_finished() const {
  return waiting_.empty() && running_.empty() && lanes_.front().state == Lane::State::kIdle &&
         last_used_ <= last_vouched_;
}

absl::Status CopyPool::Fetch(Chunk& chunk) {
  while (status_.ok() && !is_finished()) {
    const auto ready = std::ranges::find_if(
        running_, [](const auto& each) { return each->done || each->is_full(); });
    if (ready == running_.end()) {
      Step(/*may_wait=*/true);
      continue;
    }
    Copy& copy = **ready;
    copy.begun = true;
    last_used_ = std::max(last_used_, copy.number);
    chunk.raw.swap(copy.text);
    chunk.rows = std::exchange(copy.rows, 0);
    chunk.part = copy.request.part;
    if (copy.done) running_.erase(ready);
    if (chunk.rows > 0) break;
  }
  return status_;
}

void CopyPool::Drop() {
  last_used_ = 0;
  waiting_.clear();
  for (const std::shared_ptr<Copy>& copy : std::exchange(running_, {}))
    copy->use = Copy::Use::kNever;
}

absl::Status CopyPool::Settle() {
  while (lanes_.front().state != Lane::State::kIdle) {
    CURVESUM_RETURN_IF_ERROR(waits_->Check());
    Step(/*may_wait=*/true);
  }
  return absl::OkStatus();
}

absl::Status CopyPool::Release() {
  Drop();
  for (const std::shared_ptr<Copy>& copy : std::exchange(ahead_, {})) copy->use = Copy::Use::kNever;
  CURVESUM_RETURN_IF_ERROR(Settle());
  lanes_.resize(1);
  started_helpers_ = false;
  return absl::OkStatus();
}

void CopyPool::Step(bool may_wait) {
  lanes_.remove_if([](const Lane& lane) { return lane.state == Lane::State::kClosed; });
  FreeTheFirst();
  Dispatch();
  std::vector<pollfd> sockets;
  bool copying = false;
  for (Lane& lane : lanes_) {
    // The library may hold bytes already, and with TLS it may have more than it has parsed.
    if (Parse(lane) || (lane.wants_input() && PQsslInUse(lane.handle) != 0 && Receive(lane)))
      may_wait = false;
    const short events = lane.state == Lane::State::kConnecting ? lane.events : short{POLLIN};
    const bool waits = lane.state == Lane::State::kConnecting || lane.wants_input();
    sockets.push_back({.fd = waits ? PQsocket(lane.handle) : -1, .events = events, .revents = 0});
    copying |= lane.state == Lane::State::kCopying;
  }
  if (poll(sockets.data(), sockets.size(), 0) == 0 && may_wait && status_.ok()) {
    // The server pays for waking us at each 8 KiB that it sends, so let a few of those gather.
    if (copying) std::this_thread::sleep_for(std::chrono::microseconds(150));
    poll(sockets.data(), sockets.size(), kPollMilliseconds);
  }
  for (size_t i = 0; Lane& lane : lanes_) {
    if (sockets[i++].revents == 0) continue;
    if (lane.state == Lane::State::kConnecting) {
      GoOnConnecting(lane);
    } else {
      Receive(lane);
    }
  }
  status_.Update(waits_->AfterBytes(std::exchange(new_bytes_, 0)));
}

void CopyPool::Dispatch() {
  for (Lane& lane : lanes_) {
    if (lane.state != Lane::State::kIdle || !status_.ok()) continue;
    lane.sent = TakeWork(lane);
    const bool must_vouch = lane.own == nullptr && running_.empty() && last_used_ > last_vouched_;
    if (lane.sent.empty() && !must_vouch) continue;
    if (lane.own == nullptr) {
      const absl::StatusOr<PGconn*> handle = first_.Lend();
      status_ = handle.status();
      if (!handle.ok()) return;
      lane.handle = *handle;
      last_asked_ = last_begun_;
    }
    std::string sql = lane.sent.empty() ? "SELECT" : "";
    for (const std::shared_ptr<Copy>& copy : lane.sent) {
      // The line end closes a comment.
      absl::StrAppend(&sql, "COPY (", copy->request.select, "\n) TO STDOUT;");
      copy->sent = true;
      if (copy->use == Copy::Use::kNow) running_.push_back(copy);
    }
    Send(lane, sql, lane.sent.size() == 1);
  }
}

CopyPool::Copies CopyPool::TakeWork(const Lane& lane) {
  const bool helper = lane.own != nullptr;
  Copies work;
  if (lane.failed_this_table) return work;
  // The shares shrink, so that all the connections end together.
  const size_t share =
      std::clamp<size_t>(waiting_.size() / (2 * lanes_.size() - 1), 1, kMostRangesAtOnce);
  for (auto each = waiting_.begin(); each != waiting_.end() && work.size() < share;) {
    if (helper && !(*each)->shared) {
      ++each;
    } else {
      work.push_back(*each);
      each = waiting_.erase(each);
    }
  }
  // The first connection has to be free when this table ends, so it does little, and only
  // meanwhile.
  const bool has_time = helper || !std::ranges::all_of(running_, &Copy::done);
  if (!work.empty() || !has_time) return work;
  for (const std::shared_ptr<Copy>& copy : ahead_) {
    if (!copy->sent && copy->shared && work.size() < (helper ? kMostTablesAtOnce : 1))
      work.push_back(copy);
  }
  return work;
}

// Nor can it wait until a table is wanted. That one turned out large, and is read in its turn.
void CopyPool::FreeTheFirst() {
  const Copies& sent = lanes_.front().sent;
  if (sent.empty() || sent[0]->use != Copy::Use::kLater || !sent[0]->is_full()) return;
  sent[0]->use = Copy::Use::kNever;
  std::ranges::replace(
      ahead_, sent[0],
      std::make_shared<Copy>(Copy{sent[0]->request, Copy::Use::kLater, /*shared=*/false}));
}

// The server refuses a `single` statement that turns out to be several.
void CopyPool::Send(Lane& lane, const std::string& sql, bool single) {
  lane.state = Lane::State::kBusy;
  const int sent =
      single ? PQsendQueryParams(lane.handle, sql.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0)
             : PQsendQuery(lane.handle, sql.c_str());
  if (sent == 1) return;
  lane.error = FailureOf(nullptr, lane.handle);
  Finish(lane);
}

void CopyPool::GoOnConnecting(Lane& lane) {
  const PostgresPollingStatusType next = PQconnectPoll(lane.handle);
  lane.events = next == PGRES_POLLING_READING ? POLLIN : POLLOUT;
  if (next == PGRES_POLLING_OK) Send(lane, first_.sql_to_join());
  if (next == PGRES_POLLING_FAILED)
    Close(lane, absl::UnavailableError(OneLine(PQerrorMessage(lane.handle))));
}

// These two return whether anything came.
bool CopyPool::Receive(Lane& lane) {
  const bool alive = PQconsumeInput(lane.handle) == 1;
  const bool came = Parse(lane);
  if (alive || (lane.state != Lane::State::kBusy && lane.state != Lane::State::kCopying))
    return came;
  lane.error.Update(FailureOf(nullptr, lane.handle));
  Finish(lane);
  return true;
}

bool CopyPool::Parse(Lane& lane) {
  for (bool came = false;; came = true) {
    if (!lane.wants_input()) return came;
    if (lane.state == Lane::State::kCopying) {
      char* row = nullptr;
      const int size = PQgetCopyData(lane.handle, &row, /*async=*/1);
      const std::unique_ptr<char, decltype(&PQfreemem)> owned(row, PQfreemem);
      if (size == 0) return came;
      if (size < 0) lane.state = Lane::State::kBusy;
      if (size > 0) new_bytes_ += size + kBytesBeforeARow;
      if (Copy& copy = *lane.sent.front(); size > 0 && copy.use != Copy::Use::kNever) {
        copy.text.append(row, size);
        ++copy.rows;
      }
      continue;
    }
    if (PQisBusy(lane.handle) != 0) return came;
    const PostgresResult result(PQgetResult(lane.handle), PQclear);
    const ExecStatusType status = PQresultStatus(result.get());
    if (result == nullptr) {
      Finish(lane);
    } else if (status == PGRES_COPY_OUT && !lane.sent.empty()) {
      lane.state = Lane::State::kCopying;
      if (lane.own != nullptr) lane.sent.front()->number = ++last_begun_;
    } else if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
      lane.error.Update(FailureOf(result.get(), lane.handle));
      if (PQstatus(lane.handle) != CONNECTION_OK || status != PGRES_FATAL_ERROR) Finish(lane);
    } else if (!lane.sent.empty()) {
      // Only this message shows that the rows were all.
      lane.sent.front()->done = true;
      lane.sent.pop_front();
    }
  }
}

// After the last result of what was sent. An error is that of the first copy that is left.
void CopyPool::Finish(Lane& lane) {
  const bool helper = lane.own != nullptr;
  const absl::Status error = std::exchange(lane.error, absl::OkStatus());
  const Copies left = std::exchange(lane.sent, {});
  lane.state = Lane::State::kIdle;
  if (!left.empty() && left.front()->use == Copy::Use::kNow) {
    const absl::Status cause =
        error.ok() ? absl::DataLossError("the server ended the rows early") : error;
    if (left.front()->begun || (!helper && !absl::IsDeadlineExceeded(cause))) {
      status_.Update(absl::IsDeadlineExceeded(cause) ? absl::AbortedError(cause.message()) : cause);
    } else if (!helper && status_.ok()) {
      status_ = first_.TryAgain();
    }
    lane.failed_this_table = helper;
  }
  for (const std::shared_ptr<Copy>& copy : left) {
    *copy = {std::move(copy->request), copy->use, copy->shared && copy != left.front()};
    if (std::erase(running_, copy) != 0) waiting_.push_back(copy);
  }
  if (!helper && error.ok()) last_vouched_ = last_asked_;
  if (!helper && (left.empty() || absl::IsUnavailable(error))) status_.Update(error);
  if (!helper || error.ok()) return;
  if (!left.empty() && !absl::IsUnavailable(error)) {
    Send(lane, kUndoFailure);
  } else {
    Close(lane, error);
  }
}

void CopyPool::Close(Lane& helper, const absl::Status& cause) {
  helper.state = Lane::State::kClosed;
  if (!std::exchange(lost_a_helper_, true))
    waits_->Say(absl::StrCat("going on with fewer connections: ", cause.message()));
}

}  // namespace curvesum::input
