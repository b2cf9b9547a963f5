#include "curvesum/verify/manifest/repeat_counter.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>

namespace curvesum::verify {
namespace {

// With fewer repeats on average, counting a field costs more than hashing it.
constexpr size_t kLeastRepeats = 8;
constexpr size_t kMostProbes = 64;
constexpr size_t kAtOnce = 32;

}  // namespace

// Word i starts at byte 8 i, or as late as it can.
inline size_t RepeatCounter::Key::Read(std::string_view field) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  size = field.size();
  uint64_t hash = 0;
  if (field.size() < 8) {
    for (const char byte : field | std::views::reverse)
      hash = hash << 8 | static_cast<uint8_t>(byte);
    words = {hash};
  } else {
    const size_t last = field.size() - 8;
#pragma GCC unroll kWords
    for (size_t i = 0; i < kWords; ++i) {
      uint64_t word = 0;
      std::memcpy(&word, field.data() + std::min(8 * i, last), 8);
      words[i] = word;
      hash += std::rotl(word, static_cast<int>(11 * i));
    }
  }
  hash = (hash + field.size()) * kOdd;
  return (hash ^ hash >> 32) * kOdd >> 32;
}

inline bool RepeatCounter::Key::Equals(const Key& other) const {
  uint64_t difference = size ^ other.size;
  for (size_t i = 0; i < kWords; ++i) difference |= words[i] ^ other.words[i];
  return difference == 0;
}

void RepeatCounter::Key::AddTo(MultisetWorkspace& workspace, int64_t count) const {
  char field[8 * kWords];
  for (size_t i = kWords; i-- > 0;)
    std::memcpy(field + std::min(8 * i, std::max<size_t>(size, 8) - 8), &words[i], 8);
  workspace.Add({field, size}, count);
}

__attribute__((always_inline)) inline bool RepeatCounter::Count(const Key& key, size_t hash) {
  for (size_t at = hash; at != hash + kMostProbes; ++at) {
    uint16_t& slot = slots_[at & (slots_.size() - 1)];
    if (slot == 0) {
      entries_.push_back({key, 1});
      slot = static_cast<uint16_t>(entries_.size());
      return true;
    }
    if (Entry& entry = entries_[slot - 1]; entry.key.Equals(key)) {
      ++entry.count;
      return true;
    }
  }
  return false;
}

void RepeatCounter::AddAll(std::span<const std::string_view> fields, MultisetWorkspace& workspace) {
  if (counting_) slots_.resize(std::bit_ceil(8 * capacity_));
  while (counting_ && !fields.empty()) {
    // In separate loops, the cache misses of several fields overlap.
    std::array<Key, kAtOnce> keys;
    std::array<size_t, kAtOnce> hashes;
    const size_t most = std::min({fields.size(), kAtOnce, capacity_ - entries_.size()});
    size_t ready = 0;
    for (; ready < most && fields[ready].size() <= 8 * Key::kWords; ++ready) {
      hashes[ready] = keys[ready].Read(fields[ready]);
    }
    for (size_t i = 0; i < ready; ++i) {
      if (const size_t slot = slots_[hashes[i] & (slots_.size() - 1)])
        __builtin_prefetch(&entries_[slot - 1]);
    }
    size_t done = 0;
    while (done < ready && Count(keys[done], hashes[done])) ++done;
    fields = fields.subspan(done);
    counted_ += done;
    counting_ = done == most;
    if (entries_.size() < capacity_) continue;
    counting_ = counted_ >= kLeastRepeats * capacity_;
    Flush(workspace);
  }
  workspace.AddAll(fields);
}

void RepeatCounter::Flush(MultisetWorkspace& workspace) {
  for (const auto& [key, count] : entries_) key.AddTo(workspace, count);
  entries_.clear();
  std::ranges::fill(slots_, 0);
  counted_ = 0;
}

}  // namespace curvesum::verify
