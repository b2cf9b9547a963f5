#ifndef CURVESUM_VERIFY_MANIFEST_REPEAT_COUNTER_H_
#define CURVESUM_VERIFY_MANIFEST_REPEAT_COUNTER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "curvesum/hash/multiset_workspace.h"

namespace curvesum::verify {

// Counts the fields of a column that has few distinct values, so that each is hashed only once. It
// stops counting for good if they turn out to be long, or seldom to repeat.
class RepeatCounter {
 public:
  // It holds up to `capacity` distinct fields, in about 80 bytes each. Requires fewer than 2^16.
  explicit RepeatCounter(size_t capacity) : capacity_(capacity) {}

  // Each field is in `workspace` by the end of the next Flush.
  void AddAll(std::span<const std::string_view> fields, MultisetWorkspace& workspace);
  void Flush(MultisetWorkspace& workspace);

 private:
  // A short field as words that may overlap, so that reading and comparing it takes no branch on
  // its length.
  struct Key {
    static constexpr size_t kWords = 5;

    // Returns a hash of the field.
    size_t Read(std::string_view field);
    bool Equals(const Key& other) const;
    void AddTo(MultisetWorkspace& workspace, int64_t count) const;

    std::array<uint64_t, kWords> words;
    size_t size;
  };
  struct Entry {
    Key key;
    int64_t count;
  };

  // Returns false if crafted fields have made the search too long.
  bool Count(const Key& key, size_t hash);

  size_t capacity_;
  bool counting_ = true;
  size_t counted_ = 0;  // since the last Flush
  std::vector<Entry> entries_;
  std::vector<uint16_t> slots_;  // A hash table of the entries' numbers from 1, with 0 for none.
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_REPEAT_COUNTER_H_
