#ifndef CURVESUM_HASH_INTERNAL_ELEMENT_QUEUE_H_
#define CURVESUM_HASH_INTERNAL_ELEMENT_QUEUE_H_

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "curvesum/curve/internal/weighted_sum.h"

namespace curvesum::internal {

// Copies of elements and their weights, which stay here until a batch is full.
class ElementQueue {
 public:
  explicit ElementQueue(Timing timing) : timing_(timing) {}
  ElementQueue(const ElementQueue&) = delete;
  ElementQueue& operator=(const ElementQueue&) = delete;
  ~ElementQueue();

  // Returns true if the queue must now be consumed and cleared. `element` may then be the caller's
  // own bytes rather than a copy, so a large element is never copied.
  [[gnu::always_inline]] bool Push(std::string_view element, Weight weight) {
    if (weight != Weight{}) SetNextWeight(weight);
    if (element.size() > room() && !Grow(element.size())) {
      elements_.push_back(element);
      return true;
    }
    char* copy = bytes_.data() + used_;
    Copy(element, copy);
    used_ += element.size();
    elements_.emplace_back(copy, element.size());
    return elements_.size() == kMaxBatch;
  }

  std::span<const std::string_view> elements() const { return elements_; }
  // One for each element, or none if all are 1.
  std::span<const Weight> weights();
  void Clear();
  // Keeps only the first `count` elements. It also undoes a Push in which an allocation failed.
  void Truncate(size_t count);

 private:
  // Copies of a fixed size compile to a few moves, which cost less than a call to memcpy.
  static void Copy(std::string_view from, char* to) {
    const size_t size = from.size();
    if (size >= 16 && size <= 64) {
      const size_t second = size >= 32 ? 16 : 0;
      for (const size_t at : {size_t{0}, second, size - 16 - second, size - 16}) {
        std::memcpy(to + at, from.data() + at, 16);
      }
    } else if (size > 0) {
      std::memcpy(to, from.data(), size);
    }
  }

  size_t room() const { return bytes_.size() - used_; }
  // Makes room for `size` more bytes, unless that would pass the limit.
  bool Grow(size_t size);
  void SetNextWeight(Weight weight);

  Timing timing_;
  std::vector<char, CacheLineAllocator<char>> bytes_;
  size_t used_ = 0;
  std::vector<std::string_view> elements_;
  std::vector<Weight> weights_;  // up to the last that is not 1
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_ELEMENT_QUEUE_H_
