#include "curvesum/hash/internal/element_queue.h"

#include <algorithm>
#include <bit>

namespace curvesum::internal {
namespace {

// With this much to hash, a batch that is not full costs little more than one that is.
constexpr size_t kMostBytes = size_t{256} << 10;
constexpr size_t kLeastBytes = 256;

}  // namespace

ElementQueue::~ElementQueue() { Clear(); }

std::span<const Weight> ElementQueue::weights() {
  if (!weights_.empty()) weights_.resize(elements_.size());
  return weights_;
}

void ElementQueue::Clear() {
  if (timing_ == Timing::kConstant) Wipe(bytes_.data(), used_);
  used_ = 0;
  elements_.clear();
  weights_.clear();
}

void ElementQueue::Truncate(size_t count) {
  if (elements_.size() > count) elements_.resize(count);
  if (weights_.size() > count) weights_.resize(count);
}

bool ElementQueue::Grow(size_t size) {
  if (size > kMostBytes - used_) return false;
  decltype(bytes_) larger(std::bit_ceil(std::max(used_ + size, kLeastBytes)));
  char* next = larger.data();
  for (std::string_view& element : elements_) {
    Copy(element, next);
    element = {next, element.size()};
    next += element.size();
  }
  if (timing_ == Timing::kConstant) Wipe(bytes_.data(), used_);
  bytes_.swap(larger);
  return true;
}

void ElementQueue::SetNextWeight(Weight weight) {
  weights_.resize(elements_.size());
  weights_.push_back(weight);
}

}  // namespace curvesum::internal
