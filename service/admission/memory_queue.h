#ifndef CURVESUM_SERVICE_ADMISSION_MEMORY_QUEUE_H_
#define CURVESUM_SERVICE_ADMISSION_MEMORY_QUEUE_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>

namespace curvesum::service {

// Memory that callers wait for. The owner that holds least goes first, and then the claim that came
// first. A claim of more than there is gets its turn alone. Thread-safe.
class MemoryQueue {
 public:
  explicit MemoryQueue(uint64_t capacity) : capacity_(capacity) {}

  // Waits for its bytes, holds them, and gives them back at its end.
  class Claim {
   public:
    // `on_grant` is called only if the claim had to wait, on any thread. It must not use the queue.
    Claim(MemoryQueue& queue, std::string owner, uint64_t bytes, std::function<void()> on_grant);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    bool granted() const { return granted_; }

   private:
    friend class MemoryQueue;

    MemoryQueue& queue_;
    const std::string owner_;
    const uint64_t bytes_;
    std::function<void()> on_grant_;
    uint64_t* held_by_owner_;
    std::atomic<bool> granted_ = false;
  };

  uint64_t used() const;
  size_t waiting() const;

 private:
  struct Owner {
    uint64_t held = 0;
    size_t claims = 0;
  };

  // Requires the lock.
  void GrantWhatFits();

  const uint64_t capacity_;
  mutable std::mutex mutex_;
  uint64_t used_ = 0;
  std::map<std::string, Owner> owners_;
  std::list<Claim*> waiting_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_ADMISSION_MEMORY_QUEUE_H_
