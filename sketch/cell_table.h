// An invertible Bloom table of fingerprints: section 9 of docs/spec.md.
//
// Each element is added to one cell of each of four subtables, modulo p = 2^61 - 1. Equal elements
// cancel when one table is subtracted from another. A cell that then holds only one element, c
// times, has c as its count and c times that element's limbs and checksum, so dividing by c gives
// it back. Removing it frees other cells, and that empties the table if it is less than 77% full.
//
// While a table has few elements it only lists them, so a small input does not pay for the cells.

#ifndef CURVESUM_SKETCH_CELL_TABLE_H_
#define CURVESUM_SKETCH_CELL_TABLE_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/hash/fingerprint.h"

namespace curvesum::sketch {

class CellTable {
 public:
  static constexpr size_t kSubtables = 4;
  static constexpr size_t kBytesInMemory = 64;  // Of a cell.
  static constexpr size_t kBytesStored = 56;

  static bool IsValidSize(uint64_t cells) {
    return cells >= kSubtables && std::has_single_bit(cells);
  }

  // An empty table. Requires IsValidSize(cells), as do the others that take a size.
  explicit CellTable(size_t cells) : size_(cells) {}

  size_t size() const { return size_; }
  // Whether a table of `cells` lists that many elements, each in less than the memory of a cell.
  static bool Lists(size_t elements, size_t cells) { return elements <= cells / 4; }

  void AddAll(std::span<const CountedFingerprint> elements);
  void AddAll(std::span<const Fingerprint> elements);

  // Adds or removes the elements of `other`, which must be no smaller.
  void Merge(const CellTable& other) { Combine(other, /*subtract=*/false); }
  void Subtract(const CellTable& other) { Combine(other, /*subtract=*/true); }
  // The same elements in a table of `cells`, which must be no larger.
  CellTable Folded(size_t cells) const;

  // The sum of all the counts.
  int64_t total() const;
  // Whether every subtable has the same sums, as it has unless its bytes were damaged.
  bool IsConsistent() const;
  // About how many distinct elements it holds. Counts other than 1 and -1 make it too high, but
  // hardly so while some cell is empty.
  uint64_t EstimateElements() const;

  // Moves elements to `found` for as long as some cell holds only one. Returns whether that emptied
  // the table. The result is right but for bad luck or crafted elements, so check it by the digest.
  bool Peel(std::vector<CountedFingerprint>& found);
  // Distinct elements that give these cells, in order. None if the cells do not give them up.
  std::optional<std::vector<CountedFingerprint>> Elements() const;
  // Whether Elements could give this one.
  static bool IsElement(const CountedFingerprint& element);

  // Appends the cells that a reader needs who has this table folded to `known` cells, or to none.
  void AppendTo(std::string& bytes, size_t known = 0) const;
  // The inverse, for a `fold` that is smaller or null. Gives none for bytes of the wrong size, or a
  // word that is not reduced.
  static std::optional<CellTable> FromBytes(std::string_view bytes, size_t cells,
                                            const CellTable* fold = nullptr);

 private:
  // A count, five limbs and a checksum, which are congruent to their values. The last word counts
  // the additions since they were reduced.
  struct alignas(kBytesInMemory) Cell {
    std::array<uint64_t, 8> words = {};

    static Cell Of(const Fingerprint& fingerprint);
    static Cell Of(const CountedFingerprint& element);
    Cell Reduced() const;
    bool IsEmpty() const;
    void Combine(const Cell& other, bool subtract);
    std::optional<CountedFingerprint> OnlyElement() const;
  };

  size_t width() const { return size() / kSubtables; }
  size_t IndexOf(const Fingerprint& fingerprint, size_t subtable) const {
    return subtable * width() + (fingerprint.words[subtable] & (width() - 1));
  }
  bool is_list() const { return cells_.empty(); }
  // Whether it can list `more` elements. If not, it has its cells from then on.
  bool StaysAList(size_t more);
  void FillCells();
  CellTable WithCells() const;
  void AddToCells(const auto& elements);
  void Combine(const CellTable& other, bool subtract);
  Cell SumOf(size_t subtable) const;

  size_t size_;
  // At least one of these two is empty.
  std::vector<CountedFingerprint> list_;  // A fingerprint may be there more than once.
  std::vector<Cell> cells_;
};

}  // namespace curvesum::sketch

#endif  // CURVESUM_SKETCH_CELL_TABLE_H_
