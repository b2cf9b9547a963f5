#include "curvesum/field/internal/field.h"

#include <cstring>

#include "curvesum/field/internal/lazy.h"
#include "curvesum/field/internal/linear_map.h"

namespace curvesum::internal {
namespace {

// Back ends that take the same form share the matrix.
template <LinearMap (*kBuild)(const Field&)>
const void* KeptMatrix(const Field& field, Width width, bool folds) {
  static Lazy<LinearMap> maps[kFieldCount];
  static Lazy<MapMemory> matrices[kFieldCount][kMatrixFormCount];
  const int index = FieldIndex(field.m());
  const MapForm form = FieldKernelsFor(field.backend(), field.m(), width).array_form;
  Lazy<MapMemory>& matrix =
      matrices[index][static_cast<int>(form) - static_cast<int>(MapForm::kRows)];
  const auto store = [&] {
    const LinearMap& map = maps[index].Get([&] { return kBuild(field); });
    return folds && form == MapForm::kNibbles ? map.OnFoldedInput().Store(form) : map.Store(form);
  };
  return matrix.Get(store).data();
}

LinearMap SquareRootMap(const Field& field) { return LinearMap::MultiSquare(field, field.m() - 1); }

}  // namespace

Words Field::Multiply(const Words& a, const Words& b) const {
  Words product;
  kernels_->multiply(a.word, b.word, product.word, 1);
  return product;
}

Words Field::Square(const Words& a, int times) const {
  Words power;
  kernels_->square(a.word, times, power.word, 1);
  return power;
}

Words Field::SquareRoot(const Words& a) const {
  Words root = a;
  kernels_->apply_matrix(SquareRootMatrix(Width::kSingle), root.word, 1);
  return root;
}

bool Field::Trace(const Words& a) const {
  uint64_t trace = 0;
  kernels_->trace(a.word, &trace, 1);
  return trace != 0;
}

Words Field::HalfTrace(const Words& a) const {
  Words sum = a;
  kernels_->apply_matrix(HalfTraceMatrix(Width::kSingle), sum.word, 1);
  return sum;
}

const void* Field::SquareRootMatrix(Width width) const {
  return KeptMatrix<SquareRootMap>(*this, width, /*folds=*/false);
}

const void* Field::HalfTraceMatrix(Width width) const {
  return KeptMatrix<LinearMap::HalfTrace>(*this, width, /*folds=*/true);
}

Words Monomial(int i) {
  Words value;
  value.word[i / 64] = uint64_t{1} << i % 64;
  return value;
}

void ToBigEndian(const Words& value, int size, char* out) {
  int i = 0;
  for (; size >= 8; size -= 8, ++i) {
    const uint64_t swapped = __builtin_bswap64(value.word[i]);
    std::memcpy(out + size - 8, &swapped, 8);
  }
  for (int j = 0; j < size; ++j) out[size - 1 - j] = static_cast<char>(value.word[i] >> 8 * j);
}

Words FromBigEndian(std::string_view bytes) {
  CURVESUM_CHECK(bytes.size() <= sizeof(Words));
  Words value;
  uint64_t* word = value.word;
  for (; bytes.size() >= 8; bytes.remove_suffix(8), ++word) {
    std::memcpy(word, bytes.data() + bytes.size() - 8, 8);
    *word = __builtin_bswap64(*word);
  }
  for (const char byte : bytes) *word = *word << 8 | static_cast<uint8_t>(byte);
  return value;
}

bool FitsField(const Words& value, int m) {
  uint64_t excess = value.word[m / 64] >> m % 64;
  for (int i = m / 64 + 1; i < kMaxWords; ++i) excess |= value.word[i];
  return excess == 0;
}

}  // namespace curvesum::internal
