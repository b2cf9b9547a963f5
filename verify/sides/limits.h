#ifndef CURVESUM_VERIFY_SIDES_LIMITS_H_
#define CURVESUM_VERIFY_SIDES_LIMITS_H_

#include <algorithm>
#include <bit>
#include <cstddef>

#include "curvesum/sketch/cell_table.h"

namespace curvesum::verify {

inline constexpr size_t kDefaultMemory = size_t{256} << 20;
inline constexpr size_t kLeastMemory = size_t{1} << 20;
inline constexpr size_t kMostMemory = size_t{1} << 40;

// How --max-memory is divided. The steps of a diff follow one another, so each may use most of it.
struct MemoryLimits {
  size_t total = kDefaultMemory;

  // Of the largest table. Up to seven are alive at once, with what was peeled from one.
  size_t cells() const {
    return std::clamp<size_t>(std::bit_floor(total / 16 / sketch::CellTable::kBytesInMemory),
                              1 << 11, 1 << 26);
  }
  // Of the largest sketch file, and the least memory that has room for one.
  size_t sketch_cells() const { return 2 * cells(); }
  static MemoryLimits ForSketch(size_t cells) {
    return {cells * 8 * sketch::CellTable::kBytesInMemory};
  }
  // Of the table that a first pass fills. It stays in the L2 cache.
  size_t scan_cells() const { return std::min<size_t>(cells(), 1 << 14); }
  // For each list that goes to a temporary file when it is longer.
  size_t list_bytes() const { return total / 16; }
  // How many rows one pass over one side looks for.
  size_t wanted_rows() const { return std::min<size_t>(total / 4 / 144, 1 << 22); }
  // For the rows that are paired together.
  size_t pairing_bytes() const { return std::min(total / 3, size_t{4} << 30); }
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_LIMITS_H_
