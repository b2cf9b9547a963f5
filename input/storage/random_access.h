#ifndef CURVESUM_INPUT_STORAGE_RANDOM_ACCESS_H_
#define CURVESUM_INPUT_STORAGE_RANDOM_ACCESS_H_

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/interface.h"

namespace curvesum::input {

struct ByteRange {
  uint64_t start = 0;
  uint64_t size = 0;

  uint64_t end() const { return start + size; }
};

// Bytes that can be read at any place. Calls may overlap.
class RandomAccess : public Interface {
 public:
  // About the most that the result of ReadAhead holds at once.
  static constexpr uint64_t kAheadBytes = uint64_t{16} << 20;

  virtual uint64_t size() const = 0;
  // Fills all of `out`, which must end within size().
  virtual absl::Status ReadAt(uint64_t offset, std::span<char> out) = 0;

  // Whether each read waits for a network, so that ReadAhead is worth its memory.
  virtual bool is_remote() const { return false; }
  // The same bytes, for a reader that will go through each range from its front. They are asked for
  // at once. Other reads still work, but no two calls may overlap. It is null unless is_remote().
  virtual std::shared_ptr<RandomAccess> ReadAhead(const std::vector<ByteRange>& /*ranges*/) const {
    return nullptr;
  }
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_RANDOM_ACCESS_H_
