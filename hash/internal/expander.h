#ifndef CURVESUM_HASH_INTERNAL_EXPANDER_H_
#define CURVESUM_HASH_INTERNAL_EXPANDER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "curvesum/field/internal/dispatch.h"

namespace curvesum::internal {

enum class HashFunction : uint8_t { kBlake3, kSha256, kSha512 };

struct HashSpec {
  std::string_view suffix;  // of a suite's name
  int security_bits;        // against collisions
};
// In the order of the enumeration.
inline constexpr HashSpec kHashFunctions[] = {{"-blake3", 128}, {"-sha256", 128}, {"-sha512", 256}};

inline constexpr size_t kMaxTagBytes = 255;

// expand(message, tag, length) of section 3 of docs/spec.md, for one tag and length. It is
// immutable, and constant-time in the bytes of the messages.
class Expander {
 public:
  // Requires a tag of 1 to kMaxTagBytes bytes, and a length of 1 to 255.
  static std::unique_ptr<const Expander> Create(HashFunction hash, Backend backend,
                                                std::string_view tag, size_t length);
  virtual ~Expander() = default;

  // The 64-bit words that hold one message's bytes, lowest first.
  size_t words() const { return (length_ + 7) / 8; }

  // Fills whole packs, of the back end's kernels of that width. What lies past the length or past
  // the last message has no meaning.
  virtual void Expand(std::span<const std::string_view> messages, Width width,
                      uint64_t* out) const = 0;

  // Whether Expand needs at most 3 KiB of stack for one message of that size.
  virtual bool HasSmallFrames(size_t /*size*/) const { return false; }

 protected:
  explicit Expander(size_t length) : length_(length) {}

 private:
  size_t length_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_EXPANDER_H_
