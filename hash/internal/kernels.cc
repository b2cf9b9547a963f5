// The compression function of BLAKE3 (O'Connor, Aumasson, Neves and Wilcox-O'Hearn), with a
// different input in each lane.

#include "curvesum/hash/internal/kernels.h"

#include "curvesum/hash/internal/blake3_lanes.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {
namespace {

constexpr int kRounds = 7;

// The order in which each round takes the words of the block.
struct Schedule {
  int word[kRounds][16];
};
constexpr Schedule kSchedule = [] {
  constexpr int kPermutation[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
  Schedule s = {};
  for (int i = 0; i < 16; ++i) s.word[0][i] = i;
  for (int round = 1; round < kRounds; ++round) {
    for (int i = 0; i < 16; ++i) s.word[round][i] = s.word[round - 1][kPermutation[i]];
  }
  return s;
}();

struct Piece {
  const char* data;
  size_t size;
};

// Compresses C::kCount inputs at a time.
template <class C>
class Compressor {
 public:
  static void Run(const Blake3Nodes& nodes, uint64_t* out) {
    const size_t whole = nodes.count - nodes.count % kCount;
    for (size_t first = 0; first < whole; first += kCount) {
      if (first + kAhead + kCount <= nodes.count) {
        CURVESUM_UNROLL
        for (size_t i = 0; i < kCount; ++i)
          __builtin_prefetch(nodes.inputs[first + kAhead + i].data());
      }
      Group(nodes, nodes.inputs + first, first, out);
    }
    if (whole == nodes.count) return;
    std::string_view padded[kCount];
    for (size_t i = 0; i < kCount; ++i)
      padded[i] = whole + i < nodes.count ? nodes.inputs[whole + i] : "";
    Group(nodes, padded, whole, out);
  }

 private:
  using Column = typename C::Column;
  static constexpr size_t kCount = C::kCount;
  static constexpr size_t kAhead = 48;

  // What a compression takes besides the chaining value.
  struct Block {
    Column word[16];
    Column counter_low, counter_high, size, flags;
  };

  static CURVESUM_INLINE Column All(uint32_t value) { return Column{} + value; }

  template <class Function>
  static CURVESUM_INLINE Column ColumnOf(Function value_in_lane) {
    uint32_t values[kCount];
    CURVESUM_UNROLL
    for (size_t i = 0; i < kCount; ++i) values[i] = static_cast<uint32_t>(value_in_lane(i));
    return LoadUnaligned<Column>(values);
  }

  static CURVESUM_INLINE Column RotateRight(Column x, int bits) {
    return x >> bits | x << (32 - bits);
  }

  // Leaves the whole state in v. Words of the block from kWords on are taken as zero.
  template <int kWords>
  static CURVESUM_INLINE void Rounds(const Column* chain, const Block& block, Column* v) {
    CURVESUM_UNROLL
    for (int i = 0; i < 12; ++i) v[i] = i < 8 ? chain[i] : All(kBlake3Iv[i - 8]);
    v[12] = block.counter_low;
    v[13] = block.counter_high;
    v[14] = block.size;
    v[15] = block.flags;
    // A round mixes the four columns of the state and then its four diagonals, each in two halves.
    CURVESUM_UNROLL
    for (int step = 0; step < 4 * kRounds; ++step) {
      const int slant = step / 2 % 2;
      const int half = step % 2;
      CURVESUM_UNROLL
      for (int i = 0; i < 4; ++i) {
        Column& a = v[i];
        Column& b = v[4 + (i + slant) % 4];
        Column& c = v[8 + (i + 2 * slant) % 4];
        Column& d = v[12 + (i + 3 * slant) % 4];
        const int word = kSchedule.word[step / 4][8 * slant + 2 * i + half];
        if (word < kWords) a += block.word[word];
        a += b;
        d = RotateRight(d ^ a, half == 0 ? 16 : 8);
        c += d;
        b = RotateRight(b ^ c, half == 0 ? 12 : 7);
      }
    }
  }

  // Writes output words `first` to `first` + 7, or to the last that is wanted.
  static CURVESUM_INLINE void Output(const Blake3Nodes& nodes, const Column* chain, const Column* v,
                                     size_t first, size_t packs, uint64_t* out) {
    const auto column = [&](size_t i)
                            CURVESUM_LAMBDA { return v[i] ^ (i < 8 ? v[i + 8] : chain[i - 8]); };
    CURVESUM_UNROLL
    for (size_t i = 0; i < 8; ++i) {
      if (first + i >= nodes.out_words) continue;
      C::StoreWords(column(2 * i), column(2 * i + 1), out + (first + i) * C::kPackLanes,
                    nodes.out_words * C::kPackLanes, packs);
    }
  }

  // Compresses kCount inputs, which stand for the nodes from `first` on.
  static CURVESUM_NOINLINE void Group(const Blake3Nodes& nodes, const std::string_view* inputs,
                                      size_t first, uint64_t* out) {
    const size_t left = nodes.count - first;
    const size_t packs = (left + C::kPackLanes - 1) / C::kPackLanes;
    out += first * nodes.out_words;
    Column chain[8];
    CURVESUM_UNROLL
    for (int i = 0; i < 8; ++i) chain[i] = All(nodes.key[i]);
    Block block;
    block.counter_low = block.counter_high = Column{};
    if (nodes.counters != nullptr) {
      const auto counter = [&](size_t i)
                               CURVESUM_LAMBDA { return i < left ? nodes.counters[first + i] : 0; };
      block.counter_low = ColumnOf(counter);
      block.counter_high = ColumnOf([&](size_t i) CURVESUM_LAMBDA { return counter(i) >> 32; });
    }
    const Column sizes = ColumnOf([&](size_t i) CURVESUM_LAMBDA { return inputs[i].size(); });
    const uint32_t longest = C::Largest(sizes);
    const auto whole_input = [&](size_t i) CURVESUM_LAMBDA {
      return Piece{inputs[i].data(), inputs[i].size()};
    };
    block.size = sizes;
    block.flags = All(nodes.flags | nodes.first_flags | nodes.last_flags);
    Column v[16];

    // Keys and hashes are the commonest elements, and half a block of zeros needs no work.
    if (longest <= kBlake3BlockBytes / 2 && nodes.out_words <= 8) {
      C::template LoadBlock<8>(whole_input, block.word);
      Rounds<8>(chain, block, v);
      Output(nodes, chain, v, 0, packs, out);
      return;
    }

    // Shorter inputs start late, so that all reach their last block together. `end` is where an
    // input's current block ends, and is not positive while it waits.
    const auto blocks = static_cast<int>(longest <= kBlake3BlockBytes ? 1 : (longest + 63) / 64);
    const Column own_end = ((sizes - 1) & ~C::MaskOfZero(sizes) & ~63U) + 64;
    for (int i = 0;; ++i) {
      const int to_come = blocks - 1 - i;
      const Column end = own_end - All(64 * static_cast<uint32_t>(to_come > 0 ? to_come : 0));
      const Column waiting = C::MaskOfNegative(end - 1);
      if (blocks == 1 && i == 0) {
        C::template LoadBlock<16>(whole_input, block.word);
      } else if (to_come >= 0) {
        const Column start = (end - 64) & ~waiting;
        block.size = to_come > 0 ? All(64) & ~waiting : sizes - start;
        block.flags = All(nodes.flags | (to_come == 0 ? nodes.last_flags : 0)) |
                      (C::MaskOfZero(start) & nodes.first_flags);
        uint32_t starts[kCount];
        uint32_t block_sizes[kCount];
        StoreUnaligned(starts, start);
        StoreUnaligned(block_sizes, block.size);
        asm("" : "+m"(starts), "+m"(block_sizes));  // Loads are cheaper than lane extractions.
        C::template LoadBlock<16>(
            [&](size_t k)
                CURVESUM_LAMBDA { return Piece{inputs[k].data() + starts[k], block_sizes[k]}; },
            block.word);
      }
      Rounds<16>(chain, block, v);
      if (to_come > 0) {
        CURVESUM_UNROLL
        for (int k = 0; k < 8; ++k) chain[k] ^= (chain[k] ^ v[k] ^ v[k + 8]) & ~waiting;
        continue;
      }
      // A root gives more output by compressing its last block again with the next counter.
      const size_t written = 8 * static_cast<size_t>(-to_come);
      Output(nodes, chain, v, written, packs, out);
      if (written + 8 >= nodes.out_words) return;
      block.counter_low += 1;
    }
  }
};

}  // namespace

extern constinit const Blake3KernelsByWidth kBlake3Kernels = {
    .single = {ScalarColumns::kPackLanes, Compressor<ScalarColumns>::Run},
    .lanes = {VectorColumns::kPackLanes, Compressor<VectorColumns>::Run},
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE
