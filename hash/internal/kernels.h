// What a back end exports for BLAKE3.

#ifndef CURVESUM_HASH_INTERNAL_KERNELS_H_
#define CURVESUM_HASH_INTERNAL_KERNELS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "curvesum/field/internal/kernels.h"

namespace curvesum::internal {

inline constexpr size_t kBlake3BlockBytes = 64;
inline constexpr size_t kBlake3ChunkBytes = 1024;

inline constexpr uint32_t kBlake3Iv[8] = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                                          0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};

// Nodes of BLAKE3 trees, all of one kind, to be compressed side by side.
struct Blake3Nodes {
  const uint32_t* key;  // eight words
  // Chunks, or parents as the 64 bytes of their children. None is over kBlake3ChunkBytes.
  const std::string_view* inputs;
  size_t count;
  // The chunk number of each, or null for zeros.
  const uint64_t* counters;
  uint32_t flags;        // of every block
  uint32_t first_flags;  // of an input's first block too
  uint32_t last_flags;   // of its last block too
  // The output of each, in 64-bit words. More than four makes sense only for roots.
  size_t out_words;
};

struct Blake3Kernels {
  size_t lanes;
  // Fills whole packs of `lanes` outputs. The time depends only on the sizes of the inputs, and
  // neighbours all take as long as the longest.
  void (*compress)(const Blake3Nodes& nodes, uint64_t* out);
};

struct Blake3KernelsByWidth {
  Blake3Kernels single, lanes;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_KERNELS_H_
