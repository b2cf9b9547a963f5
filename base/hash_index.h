#ifndef CURVESUM_BASE_HASH_INDEX_H_
#define CURVESUM_BASE_HASH_INDEX_H_

#include <algorithm>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace curvesum {

// Finds where a key stands in a list. The keys must already be well mixed, as hashes are.
class HashIndex {
 public:
  struct Entry {
    uint64_t key;
    uint32_t position;

    friend auto operator<=>(const Entry&, const Entry&) = default;
  };

  explicit HashIndex(std::vector<Entry> entries) : entries_(std::move(entries)) {
    std::ranges::sort(entries_);
    // A short list gets many slots, so that most keys that it lacks meet an empty one.
    const size_t slots = std::bit_ceil(
        std::max(entries_.size(), std::min<size_t>(32 * entries_.size() + 2, 1 << 16)));
    shift_ = 64 - std::countr_zero(slots);
    starts_.assign(slots + 1, 0);
    for (const Entry& entry : entries_) ++starts_[(entry.key >> shift_) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  // The entries with this key, by position.
  std::span<const Entry> Find(uint64_t key) const {
    const uint32_t* start = &starts_[key >> shift_];
    if (start[0] == start[1]) return {};
    const auto found = std::ranges::equal_range(entries_.data() + start[0],
                                                entries_.data() + start[1], key, {}, &Entry::key);
    return {found.begin(), found.end()};
  }

 private:
  std::vector<Entry> entries_;
  std::vector<uint32_t> starts_;  // Of the entries with each value of the key's top bits.
  int shift_;
};

}  // namespace curvesum

#endif  // CURVESUM_BASE_HASH_INDEX_H_
