#ifndef CURVESUM_FIELD_INTERNAL_LINEAR_MAP_H_
#define CURVESUM_FIELD_INTERNAL_LINEAR_MAP_H_

#include <cstddef>
#include <vector>

#include "curvesum/field/internal/field.h"
#include "curvesum/field/internal/map_form.h"
#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {

// The size of a map of GF(2^m) that is stored in `form`: a multiple of 64.
size_t StoredMapBytes(int m, MapForm form);

// A GF(2)-linear map of GF(2^m), from which the forms that kernels apply are made.
class LinearMap {
 public:
  // x -> x^(2^squarings).
  static LinearMap MultiSquare(const Field& field, int squarings);
  // Stores that map as Store does, but `form` may also be kChunks.
  static void StoreMultiSquare(const Field& field, int squarings, MapForm form, std::byte* out);
  static LinearMap HalfTrace(const Field& field);

  // The same map on the input that FoldedBytes describes. It is only for storing in kNibbles.
  LinearMap OnFoldedInput() const;

  // `out` is StoredMapBytes(m, form) zero bytes, aligned to a word.
  void Store(MapForm form, std::byte* out) const;
  MapMemory Store(MapForm form) const;

 private:
  explicit LinearMap(int m) : m_(m), images_(MapInputBits(m)) {}

  // The images of the 2^bits sums of the inputs from `first` on, in `row_words` words each.
  void StoreSums(int first, int bits, int row_words, uint64_t* rows) const;
  // The 8x8 block from input byte j to output byte o. Its byte r is the row of output bit r.
  uint64_t Block(int j, int o) const;

  int m_;
  std::vector<Words> images_;  // of z^i
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_LINEAR_MAP_H_
