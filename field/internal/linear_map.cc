#include "curvesum/field/internal/linear_map.h"

#include <bit>

#include "curvesum/field/internal/check.h"

namespace curvesum::internal {
namespace {

int TableBlocks(int m, int bits) { return (MapInputBits(m) + bits - 1) / bits; }

size_t WeightBytes(int m) { return sizeof(uint64_t) * kMaxLanes * ((WordsOf(m) + 1) / 2); }

// Exchanges bit j of byte i with bit i of byte j, by swapping ever larger off-diagonal squares.
uint64_t TransposeBits(uint64_t x) {
  const auto swap = [&x](uint64_t mask, int distance) {
    const uint64_t difference = (x ^ x >> distance) & mask;
    x ^= difference ^ difference << distance;
  };
  swap(0x00aa00aa00aa00aa, 7);
  swap(0x0000cccc0000cccc, 14);
  swap(0x00000000f0f0f0f0, 28);
  return x;
}

}  // namespace

size_t StoredMapBytes(int m, MapForm form) {
  if (IsTable(form)) {
    const int bits = BlockBits(form);
    return (sizeof(uint64_t) << bits) * TableRowWords(m) * TableBlocks(m, bits);
  }
  if (form == MapForm::kChunks)
    return WeightBytes(m) + sizeof(uint64_t) * kMaxLanes * WordsOf(m) * 2 * WordsOf(m);
  const size_t matrix = sizeof(uint64_t) * WordsOf(m) * MapInputBits(m);
  return form == MapForm::kNibbles ? 4 * matrix : matrix;
}

LinearMap LinearMap::MultiSquare(const Field& field, int squarings) {
  // The map respects products, so the images are the powers of the image of z.
  LinearMap map(field.m());
  const Words image_of_z = field.Square(Monomial(1), squarings);
  map.images_[0] = Monomial(0);
  for (size_t i = 1; i < map.images_.size(); ++i) {
    map.images_[i] = field.Multiply(map.images_[i - 1], image_of_z);
  }
  return map;
}

void LinearMap::StoreMultiSquare(const Field& field, int squarings, MapForm form, std::byte* out) {
  if (form != MapForm::kChunks) return MultiSquare(field, squarings).Store(form, out);
  const int words = WordsOf(field.m());
  const Words image_of_z = field.Square(Monomial(1), squarings);
  auto* weights = reinterpret_cast<uint64_t*>(out);
  Words weight = Monomial(0);
  for (int chunk = 0; chunk < kChunkCount; ++chunk) {
    for (int w = 0; w < words; ++w) weights[w / 2 * kMaxLanes + 2 * chunk + w % 2] = weight.word[w];
    weight = field.Multiply(weight, field.Square(image_of_z, 3));
  }
  LinearMap map(field.m());
  map.images_.resize(64 * words / kChunkCount);
  map.images_[0] = Monomial(0);
  for (size_t i = 1; i < map.images_.size(); ++i) {
    map.images_[i] = i < 8 ? field.Multiply(map.images_[i - 1], image_of_z)
                           : field.Multiply(map.images_[i - 8], weight);
  }
  map.Store(MapForm::kBlocks, out + WeightBytes(field.m()));
}

LinearMap LinearMap::HalfTrace(const Field& field) {
  // Let S_n(x) be the sum of x^(4^i) for i < n. Then S_2n(x) = S_n(x) + S_n(x)^(4^n) and
  // S_(n+1)(x) = x + S_n(x)^4, which leads to n = (m + 1) / 2 in few passes over the images.
  const int m = field.m();
  const FieldKernels& kernels = FieldKernelsFor(field.backend(), m, Width::kSingle);
  const LinearMap identity = MultiSquare(field, 0);
  LinearMap map = identity;
  const auto goal = static_cast<unsigned>(m + 1) / 2;
  for (int bit = std::bit_width(goal) - 2; bit >= 0; --bit) {
    const auto n = static_cast<int>(goal >> (bit + 1));
    const MapMemory power = MultiSquare(field, 2 * n).Store(kernels.array_form);
    for (size_t i = 1; i < map.images_.size(); i += 2) {
      Words& sum = map.images_[i];
      Words shifted = sum;
      kernels.apply_matrix(power.data(), shifted.word, 1);
      sum = sum ^ shifted;
      if ((goal >> bit & 1) != 0) sum = identity.images_[i] ^ field.Square(sum, 2);
    }
  }
  // The half-trace commutes with squaring, which gives the even powers.
  map.images_[0].word[0] = goal % 2;
  for (size_t i = 2; i < map.images_.size(); i += 2)
    map.images_[i] = field.Square(map.images_[i / 2]);
  return map;
}

LinearMap LinearMap::OnFoldedInput() const {
  LinearMap map(m_);
  map.images_.resize(size_t{8} * FoldedBytes(m_));
  for (int i = 0; i < std::ssize(map.images_); ++i) {
    if (UnfoldedBit(m_, i) < MapInputBits(m_)) map.images_[i] = images_[UnfoldedBit(m_, i)];
  }
  return map;
}

void LinearMap::StoreSums(int first, int bits, int row_words, uint64_t* rows) const {
  for (int bit = 0; bit < bits && first + bit < std::ssize(images_); ++bit) {
    const Words& image = images_[first + bit];
    const size_t filled = (size_t{1} << bit) * row_words;
    for (size_t at = 0; at < filled; at += row_words) {
      for (int w = 0; w < WordsOf(m_); ++w) rows[filled + at + w] = rows[at + w] ^ image.word[w];
    }
  }
}

uint64_t LinearMap::Block(int j, int o) const {
  uint64_t columns = 0;
  for (int bit = 0; bit < 8; ++bit) {
    columns |= (images_[8 * j + bit].word[o / 8] >> o % 8 * 8 & 0xff) << 8 * bit;
  }
  return TransposeBits(columns);
}

void LinearMap::Store(MapForm form, std::byte* out) const {
  auto* words = reinterpret_cast<uint64_t*>(out);
  if (IsTable(form)) {
    const int bits = BlockBits(form);
    CURVESUM_CHECK(bits > 0);
    for (int block = 0; block < TableBlocks(m_, bits); ++block) {
      StoreSums(block * bits, bits, TableRowWords(m_), words);
      words += static_cast<size_t>(TableRowWords(m_)) << bits;
    }
  } else if (form == MapForm::kNibbles) {
    const size_t nibbles = images_.size() / 4;
    for (size_t j = 0; j < nibbles; ++j) {
      uint64_t sums[16][kMaxWords] = {};
      StoreSums(static_cast<int>(4 * j), 4, kMaxWords, &sums[0][0]);
      for (int o = 0; o < 8 * WordsOf(m_); ++o) {
        std::byte* table = out + 16 * ((o / 8 * nibbles + j) * 8 + o % 8);
        for (int n = 0; n < 16; ++n) table[n] = static_cast<std::byte>(sums[n][o / 8] >> o % 8 * 8);
      }
    }
  } else {
    for (int j = 0; j < std::ssize(images_) / 8; ++j) {
      for (int o = 0; o < 8 * WordsOf(m_); ++o) {
        // GFNI wants the row of output bit 0 last.
        *words++ = form == MapForm::kBlocks ? __builtin_bswap64(Block(j, o)) : Block(j, o);
      }
    }
  }
}

MapMemory LinearMap::Store(MapForm form) const {
  MapMemory memory(StoredMapBytes(m_, form));
  Store(form, memory.data());
  return memory;
}

}  // namespace curvesum::internal
