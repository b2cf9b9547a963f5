#ifndef CURVESUM_HASH_INTERNAL_BLAKE3_H_
#define CURVESUM_HASH_INTERNAL_BLAKE3_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "curvesum/field/internal/dispatch.h"
#include "curvesum/field/internal/memory.h"
#include "curvesum/hash/internal/kernels.h"

namespace curvesum::internal {

// BLAKE3 in one of its three modes, for many messages at once, which no library offers. The time
// depends only on the sizes of the messages.
class Blake3 {
 public:
  using Key = std::array<uint32_t, 8>;

  static Blake3 Plain(Backend backend);
  static Blake3 Keyed(Backend backend, const Key& key);
  static Blake3 DeriveKey(Backend backend, std::string_view context);

  // Writes the first `out_words` 64-bit words of each message's output, in the packs of this back
  // end's kernels of that width. The lanes that fill up the last pack get values of no meaning.
  // Needs temporary memory of about 8% of the messages that are over 1 KiB.
  void Hash(std::span<const std::string_view> messages, Width width, size_t out_words,
            uint64_t* out) const;

  // The first 32 bytes of one message's output.
  Key HashToKey(std::string_view message) const;

  // For a message that comes in pieces: the chaining value of the subtree, not the root, that holds
  // these bytes, and that of two nodes' parent, or the output if it is the root.
  Key Subtree(std::string_view bytes, uint64_t first_chunk) const;
  Key Parent(const Key& left, const Key& right, bool root) const;

 private:
  using Keys = std::vector<Key, WipingAllocator<Key>>;

  Blake3(Backend backend, const Key& key, uint32_t mode);

  // The nodes of one kind, for the kernels.
  Blake3Nodes Nodes(std::span<const std::string_view> inputs, uint32_t kind,
                    size_t out_words) const;
  // Compresses nodes of any mix of sizes, and calls take(index, first word, distance between
  // words).
  template <class Take>
  void CompressMixed(const Blake3Nodes& nodes, Take take) const;
  // For each message, which is over a chunk, the two children of its root.
  Keys ChildrenOfRoots(std::span<const std::string_view> messages, uint64_t first_chunk = 0) const;

  Key CompressOne(const Blake3Nodes& node) const;

  const Blake3KernelsByWidth* kernels_;
  Key key_;
  uint32_t mode_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_BLAKE3_H_
