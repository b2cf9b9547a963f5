// The forms in which a GF(2)-linear map of a field is stored. linear_map.cc writes them, and
// apply_map.h reads them.

#ifndef CURVESUM_FIELD_INTERNAL_MAP_FORM_H_
#define CURVESUM_FIELD_INTERNAL_MAP_FORM_H_

#include <cstdint>

#include "curvesum/field/internal/fields.h"

namespace curvesum::internal {

enum class MapForm : uint8_t {
  // Tables, indexed by blocks of as many input bits as the value says: [block][bits] is the image
  // of those bits, in TableRowWords(m) words. The addresses that are read reveal the input.
  kTable4 = 4,
  kTable6 = 6,
  kTable8 = 8,
  kTable10 = 10,
  kTable12 = 12,

  // Bit matrices, which are read whole and so in constant time.
  //
  // For one element: byte [j][r] holds the bits of input byte j that feed output bit r.
  kRows = 16,
  // For GFNI: word [j][o] is the 8x8 block from input byte j to output byte o.
  kBlocks = 17,
  // For byte shuffles: byte [w][j][o][n] is byte o of word w of the image of n in input nibble j.
  kNibbles = 18,
  // Only for multi-squaring one element with GFNI, as chunked_power.h explains: limbs that have the
  // image of z^(8i) in quarter i, and then kBlocks for every fourth input byte of the words.
  kChunks = 19,
};

inline constexpr MapForm kTableForms[] = {MapForm::kTable4, MapForm::kTable6, MapForm::kTable8,
                                          MapForm::kTable10, MapForm::kTable12};

// Those from kRows on that can hold any map.
inline constexpr int kMatrixFormCount = 3;

constexpr bool IsTable(MapForm form) { return form < MapForm::kRows; }

// Requires IsTable(form).
constexpr int BlockBits(MapForm form) { return static_cast<int>(form); }

inline constexpr int kChunkCount = 4;

// The input bits that a stored map covers.
constexpr int MapInputBits(int m) { return 8 * BytesOf(m); }

// In kNibbles the half-trace takes a folded input of this many bytes, as roots.h explains: the odd
// bits of each two bytes, and then the even bits of the first two.
constexpr int FoldedBytes(int m) { return (BytesOf(m) + 1) / 2 + 1; }

// The bit of an element that bit i of the folded input stands for. The two bytes' bits alternate.
constexpr int UnfoldedBit(int m, int i) {
  const int in_pair = i % 2 * 8 + i % 8 / 2 * 2;
  return i / 8 == FoldedBytes(m) - 1 ? in_pair : i / 8 * 16 + in_pair + 1;
}

// Rows are padded so that each touches as few cache lines as it can.
constexpr int TableRowWords(int m) {
  const int words = WordsOf(m);
  return words <= 2 ? 2 : words <= 4 ? 4 : words <= 8 ? 8 : words + words % 2;
}

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_MAP_FORM_H_
