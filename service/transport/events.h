// libevent, with C++ ownership.

#ifndef CURVESUM_SERVICE_TRANSPORT_EVENTS_H_
#define CURVESUM_SERVICE_TRANSPORT_EVENTS_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

struct event;
struct event_base;

namespace curvesum::service {

using Clock = std::chrono::steady_clock;

// Runs callbacks, one at a time, on the thread that calls Run.
class EventLoop {
 public:
  EventLoop();

  event_base* base() const { return base_.get(); }
  // Returns after Stop.
  void Run();
  // Any thread may call these two.
  void Stop();
  void Post(std::function<void()> task);

 private:
  std::unique_ptr<event_base, void (*)(event_base*)> base_;
};

// A callback on a loop. The callback may destroy its event, as the last thing that it does.
class Event {
 public:
  enum class Readiness : uint8_t { kReadable, kWritable };

  Event(EventLoop& loop, std::function<void()> callback);
  // One that also runs whenever `descriptor` is ready, while it is watched.
  Event(EventLoop& loop, int descriptor, Readiness readiness, std::function<void()> callback);
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  // Runs the callback soon, and once for any number of calls until then. Any thread may call it.
  void Trigger();
  // Replaces an earlier delay. Even with none, the loop first looks at its descriptors.
  void TriggerAfter(Clock::duration delay);
  void Watch(bool watched);

 private:
  static void Dispatch(int descriptor, int16_t what, void* self);

  std::function<void()> callback_;
  std::unique_ptr<event, void (*)(event*)> event_;
  bool watched_ = false;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_TRANSPORT_EVENTS_H_
