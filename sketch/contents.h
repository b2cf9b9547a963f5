// All that a sketch holds, and its bytes: section 9 of docs/spec.md. This is for the project's own
// layers, and sketch.h is for everyone else.

#ifndef CURVESUM_SKETCH_CONTENTS_H_
#define CURVESUM_SKETCH_CONTENTS_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/hash/suite.h"
#include "curvesum/sketch/cell_table.h"

namespace curvesum::sketch {

// Two of its bytes are not UTF-8, so no text is within one byte of it.
inline constexpr std::string_view kMagic = "\x89SKTCH\xff\n";
inline constexpr size_t kDefaultCapacity = 1000;
inline constexpr size_t kMaxCapacity = 1'000'000;

absl::Status CheckCapacity(size_t capacity);
// The cells for that many differing rows, each of which may be an element on both sides.
constexpr size_t CellsForCapacity(size_t capacity) { return std::bit_ceil(3 * capacity + 128); }
// The largest capacity that gives this many cells.
constexpr size_t CapacityOf(size_t cells) { return std::min((cells - 128) / 3, kMaxCapacity); }

// An empty sum whose elements have fingerprints. Fails on the other suites.
absl::StatusOr<MultisetSum> EmptySum(Suite suite, std::string_view domain);

struct Contents {
  MultisetSum sum;
  CellTable table;
  std::string notes =
      {};  // What the elements are, and how they were read. This layer only keeps it.

  // Adds the elements of `other`, and takes the smaller of the two sizes. Fails, and changes
  // nothing, on another suite or domain.
  absl::Status Merge(const Contents& other);

  // Fails if the notes are too long. With `may_list`, the elements take the place of the cells if
  // they are few enough to be known, which makes the bytes fewer.
  absl::StatusOr<std::string> Serialize(bool may_list = false) const;
  static absl::StatusOr<Contents> Parse(std::string_view bytes);
};

// What the first kHeaderBytes of a sketch say about its size, so that a reader can bound its
// memory.
inline constexpr size_t kHeaderBytes = 24;
struct Extent {
  size_t cells;
  std::optional<size_t> elements;  // If it lists them in place of its cells.
  size_t bytes;

  size_t table_bytes() const {
    return elements ? *elements * sizeof(CountedFingerprint) : cells * CellTable::kBytesStored;
  }
  // The memory that its table takes is at most that of this many cells.
  size_t cells_in_memory() const {
    return elements && CellTable::Lists(*elements, cells) ? *elements : cells;
  }
};
absl::StatusOr<Extent> ReadExtent(std::string_view header);

// Fails, with both named, unless the two sums have one suite and one domain.
absl::Status RequireComparable(const MultisetSum& a, const MultisetSum& b);

// The error for elements that were peeled but do not add up to the difference of the digests.
absl::Status FailedProof();

}  // namespace curvesum::sketch

#endif  // CURVESUM_SKETCH_CONTENTS_H_
