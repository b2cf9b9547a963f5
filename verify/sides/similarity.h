// Tells which rows are probably two versions of one. It is only for display, so a collision of its
// hashes hides nothing.

#ifndef CURVESUM_VERIFY_SIDES_SIMILARITY_H_
#define CURVESUM_VERIFY_SIDES_SIMILARITY_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "curvesum/base/hash_index.h"

namespace curvesum::verify {

// Rows as hashes: first one of the key, and then one of each cell.
struct RowHashes {
  using Row = std::span<const uint64_t>;

  size_t columns = 0;
  std::vector<size_t> key = {};  // Its columns, if there is one.
  std::vector<uint64_t> hashes = {};

  size_t width() const { return columns + 1; }
  size_t size() const { return hashes.size() / width(); }
  Row operator[](size_t row) const { return std::span(hashes).subspan(row * width(), width()); }

  // `record` has these columns. With `any_spelling`, a cell that reads as a number, a bool, a time
  // or a UUID is hashed as that, and other text without the spaces after it.
  void Append(std::string_view record, bool any_spelling = false);
};

// How many cells two rows share.
size_t CommonValues(RowHashes::Row a, RowHashes::Row b);

// Finds the rows that share their key, or without one some rare cell, with another row.
class SimilarityIndex {
 public:
  explicit SimilarityIndex(const RowHashes& rows);

  // Sets `found` to a few such rows, in order. A hash that more than `most_rows` have is ignored.
  void Find(RowHashes::Row row, size_t most_rows, std::vector<uint32_t>& found) const;

  // The rows that have a hash. With a key, only its hashes are there.
  std::span<const HashIndex::Entry> RowsWith(uint64_t hash) const { return index_.Find(hash); }

 private:
  bool keyed_;
  HashIndex index_;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_SIMILARITY_H_
