// Memory for the kernels.

#ifndef CURVESUM_FIELD_INTERNAL_MEMORY_H_
#define CURVESUM_FIELD_INTERNAL_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace curvesum::internal {

// Does not initialise new items. An alignment beyond malloc's own makes small blocks much dearer.
template <class T, size_t kAlignment>
struct RawAllocator {
  using value_type = T;
  template <class U>
  struct rebind {  // NOLINT(readability-identifier-naming)
    using other = RawAllocator<U, kAlignment>;
  };

  RawAllocator() = default;
  template <class U>
  explicit RawAllocator(const RawAllocator<U, kAlignment>& /*other*/) {}

  T* allocate(size_t n) {
    return static_cast<T*>(::operator new(n * sizeof(T), std::align_val_t{kAlignment}));
  }
  void deallocate(T* p, size_t /*n*/) { ::operator delete(p, std::align_val_t{kAlignment}); }
  void construct(T* /*p*/) {}
  void construct(T* p, const T& value) { *p = value; }

  friend bool operator==(const RawAllocator&, const RawAllocator&) = default;
};

template <class T>
using CacheLineAllocator = RawAllocator<T, 64>;

using WordBuffer = std::vector<uint64_t, CacheLineAllocator<uint64_t>>;

// Zeroed memory for stored linear maps. A large block is on huge pages where the OS allows, since
// look-ups all over a table would otherwise miss the TLB.
class MapMemory {
 public:
  MapMemory() = default;
  // Throws std::bad_alloc if the OS refuses the memory.
  explicit MapMemory(size_t bytes);
  MapMemory(MapMemory&& other) noexcept { *this = std::move(other); }
  MapMemory& operator=(MapMemory&& other) noexcept;
  ~MapMemory();

  // Aligned to a cache line. A move keeps it where it is.
  std::byte* data() const { return data_; }

 private:
  WordBuffer small_;  // For less than a page, which is not worth a system call.
  void* mapping_ = nullptr;
  size_t mapped_bytes_ = 0;
  std::byte* data_ = nullptr;
};

// Overwrites secrets with zeros, in a way that the compiler may not remove.
void Wipe(void* data, size_t bytes);

// Wipes each block as it frees it, so that not even a failed allocation leaves secrets behind.
template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class U>
  explicit WipingAllocator(const WipingAllocator<U>& /*other*/) {}

  T* allocate(size_t n) { return std::allocator<T>().allocate(n); }
  void deallocate(T* p, size_t n) {
    Wipe(p, n * sizeof(T));
    std::allocator<T>().deallocate(p, n);
  }

  friend bool operator==(const WipingAllocator&, const WipingAllocator&) = default;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_MEMORY_H_
