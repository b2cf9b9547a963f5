#include "curvesum/service/transport/events.h"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include "event2/event.h"
#include "event2/thread.h"

namespace curvesum::service {
namespace {

template <class T>
T* Allocated(T* pointer) {
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

event_base* NewBase() {
  [[maybe_unused]] static const int locking = evthread_use_pthreads();
  const std::unique_ptr<event_config, void (*)(event_config*)> config(Allocated(event_config_new()),
                                                                      event_config_free);
  // Otherwise a call that wakes itself for each of many small requests keeps the sockets unread.
  constexpr int kCallbacksBetweenPolls = 64;
  event_config_set_max_dispatch_interval(config.get(), nullptr, kCallbacksBetweenPolls, 0);
  return Allocated(event_base_new_with_config(config.get()));
}

}  // namespace

EventLoop::EventLoop() : base_(NewBase(), event_base_free) {}

void EventLoop::Run() { event_base_loop(base(), EVLOOP_NO_EXIT_ON_EMPTY); }

void EventLoop::Stop() { event_base_loopexit(base(), nullptr); }

void EventLoop::Post(std::function<void()> task) {
  using Task = std::function<void()>;
  const auto run = [](int, int16_t, void* posted) {
    (*std::unique_ptr<Task>(static_cast<Task*>(posted)))();
  };
  if (event_base_once(base(), -1, EV_TIMEOUT, run, new Task(std::move(task)), nullptr) != 0)
    throw std::bad_alloc();
}

Event::Event(EventLoop& loop, std::function<void()> callback)
    : callback_(std::move(callback)),
      event_(Allocated(event_new(loop.base(), -1, 0, Dispatch, this)), event_free) {}

Event::Event(EventLoop& loop, int descriptor, Readiness readiness, std::function<void()> callback)
    : callback_(std::move(callback)),
      event_(
          Allocated(event_new(loop.base(), descriptor,
                              (readiness == Readiness::kReadable ? EV_READ : EV_WRITE) | EV_PERSIST,
                              Dispatch, this)),
          event_free) {}

void Event::Trigger() { event_active(event_.get(), EV_READ, 0); }

void Event::TriggerAfter(Clock::duration delay) {
  const int64_t micros =
      std::max<int64_t>(std::chrono::ceil<std::chrono::microseconds>(delay).count(), 0);
  const timeval time = {micros / 1'000'000, micros % 1'000'000};
  event_add(event_.get(), &time);
}

void Event::Watch(bool watched) {
  if (std::exchange(watched_, watched) == watched) return;
  if (watched) {
    event_add(event_.get(), nullptr);
  } else {
    event_del(event_.get());
  }
}

void Event::Dispatch(int /*descriptor*/, int16_t /*what*/, void* self) {
  static_cast<Event*>(self)->callback_();
}

}  // namespace curvesum::service
