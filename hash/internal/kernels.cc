// The compression function of BLAKE3 (O'Connor, Aumasson, Neves and Wilcox-O'Hearn), with a
// different input in each lane.

// GCC 12 warns of the vectors that its own intrinsics leave undefined on purpose.
#if defined(__GNUC__) && __GNUC__ == 12
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif

#include "curvesum/hash/internal/kernels.h"

#include <type_traits>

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

// What a lane reads while it waits for longer inputs.
constexpr char kIdleBlock[kBlake3BlockBytes] = {};

// Compresses C::kCount inputs at a time.
template <class C>
class Compressor {
 public:
  // Does the nodes from `first` on that fill whole groups, and returns where they end.
  static size_t RunWholeGroups(const Blake3Nodes& nodes, size_t first, uint64_t* out) {
    for (; first + kCount <= nodes.count; first += kCount) {
      if (first + kAhead + kCount <= nodes.count)
        Prefetch(nodes.inputs + first + kAhead, nodes.count);
      Group(nodes, nodes.inputs + first, first, out);
    }
    return first;
  }

  template <class Wider = void>
  static void Run(const Blake3Nodes& nodes, uint64_t* out) {
    size_t whole = 0;
    if constexpr (!std::is_void_v<Wider>) whole = Compressor<Wider>::RunWholeGroups(nodes, 0, out);
    whole = RunWholeGroups(nodes, whole, out);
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
  static constexpr size_t kBytesAhead = 256;

  // Where a group's nodes are among all of them.
  struct Place {
    size_t first;
    size_t packs;
    uint64_t* out;
  };

  // What a compression takes besides the chaining value.
  struct Block {
    Column word[16];
    Column counter_low, counter_high, size, flags;
  };

  // Fetches the start of later inputs, and the views that a caller with a long array passes next.
  static CURVESUM_INLINE void Prefetch(const std::string_view* inputs, size_t count) {
    constexpr size_t kViewBytes = sizeof(std::string_view);
    const uintptr_t next_views = reinterpret_cast<uintptr_t>(inputs) + count * kViewBytes;
    CURVESUM_UNROLL
    for (size_t i = 0; i < kCount; ++i) {
      __builtin_prefetch(inputs[i].data());
      if (i % 4 == 0)
        __builtin_prefetch(reinterpret_cast<const void*>(next_views + i * kViewBytes), 0, 2);
    }
  }

  static CURVESUM_INLINE Column All(uint32_t value) { return Column{} + value; }

  template <class Function>
  static CURVESUM_INLINE Column ColumnOf(Function value_of_input) {
    uint32_t values[kCount];
    CURVESUM_UNROLL
    for (size_t i = 0; i < kCount; ++i)
      values[i] = static_cast<uint32_t>(value_of_input(C::InputOf(i)));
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
        if (word < kWords) a = C::Settled(a + block.word[word]);
        a += b;
        d = RotateRight(C::Settled(d ^ a), half == 0 ? 16 : 8);
        c += d;
        b = RotateRight(b ^ c, half == 0 ? 12 : 7);
      }
    }
  }

  // Writes output words `first` to `first` + 7, or to the last that is wanted.
  static CURVESUM_INLINE void Output(const Blake3Nodes& nodes, const Column* chain, const Column* v,
                                     size_t first, const Place& place) {
    const auto column = [&](size_t i)
                            CURVESUM_LAMBDA { return v[i] ^ (i < 8 ? v[i + 8] : chain[i - 8]); };
    CURVESUM_UNROLL
    for (size_t i = 0; i < 8; ++i) {
      if (first + i >= nodes.out_words) continue;
      C::StoreWords(column(2 * i), column(2 * i + 1), place.out + (first + i) * C::kPackLanes,
                    nodes.out_words * C::kPackLanes, place.packs);
    }
  }

  static CURVESUM_NOINLINE void LoadCounters(const Blake3Nodes& nodes, size_t first,
                                             Column* low_and_high) {
    uint32_t halves[2][kCount] = {};
    CURVESUM_KEEP_LOOP
    for (size_t i = 0; i < kCount; ++i) {
      const size_t node = first + C::InputOf(i);
      if (node >= nodes.count) continue;
      halves[0][i] = static_cast<uint32_t>(nodes.counters[node]);
      halves[1][i] = static_cast<uint32_t>(nodes.counters[node] >> 32);
    }
    __builtin_memcpy(low_and_high, halves, sizeof halves);
  }

  // Nodes of one block, with no counter and at most one block of output. With kWords below 16, all
  // have just that many words.
  template <int kWords>
  static CURVESUM_NOINLINE void OneBlock(const Blake3Nodes& nodes, const std::string_view* inputs,
                                         Column sizes, const Place& place) {
    Column chain[8];
    CURVESUM_UNROLL
    for (int i = 0; i < 8; ++i) chain[i] = All(nodes.key[i]);
    Block block = {};
    block.size = sizes;
    block.flags = All(nodes.flags | nodes.first_flags | nodes.last_flags);
    if constexpr (kWords == 16) {
      C::LoadLast(inputs, Column{}, sizes, block.word);
    } else {
      C::template LoadWhole<kWords>(
          [&](size_t lane) CURVESUM_LAMBDA { return inputs[C::InputOf(lane)].data(); }, block.word);
    }
    Column v[16];
    Rounds<kWords>(chain, block, v);
    Output(nodes, chain, v, 0, place);
  }

  // Any nodes. Shorter inputs start late, so that all reach their last block together.
  static CURVESUM_NOINLINE void ManyBlocks(const Blake3Nodes& nodes, const std::string_view* inputs,
                                           Column sizes, const Place& place) {
    Column chain[8];
    CURVESUM_UNROLL
    for (int i = 0; i < 8; ++i) chain[i] = All(nodes.key[i]);
    Column counters[2] = {};
    if (nodes.counters != nullptr) LoadCounters(nodes, place.first, counters);
    const Column last_start = (sizes - 1) & ~C::MaskOfZero(sizes) & ~63U;
    const char* whole_blocks[kCount];
    CURVESUM_UNROLL
    for (size_t lane = 0; lane < kCount; ++lane) {
      const std::string_view& input = inputs[C::InputOf(lane)];
      whole_blocks[lane] = input.size() >= kBlake3BlockBytes ? input.data() : kIdleBlock;
    }
    // The bytes from the current block to the last. It is negative for further blocks of output.
    for (auto ahead = static_cast<int>(C::Largest(last_start));; ahead -= 64) {
      const Column place_or_negative = last_start - static_cast<uint32_t>(ahead > 0 ? ahead : 0);
      const Column waiting = C::MaskOfNegative(place_or_negative);
      const Column start = place_or_negative & ~waiting;
      Block block;
      block.counter_low = counters[0];
      block.counter_high = counters[1];
      block.size = ahead > 0 ? All(64) : sizes - start;
      block.flags = (C::MaskOfZero(start) & nodes.first_flags) | nodes.flags |
                    (ahead > 0 ? 0 : nodes.last_flags);
      if (ahead > 0 || C::AllAre(block.size, 64)) {
        const InMemory<Column> offset(start);
        C::template LoadWhole<16>(
            [&](size_t lane) CURVESUM_LAMBDA {
              const char* data = whole_blocks[lane] + offset[lane];
              __builtin_prefetch(data + kBytesAhead);
              return data;
            },
            block.word);
      } else {
        C::LoadLast(inputs, start, block.size, block.word);
      }
      Column v[16];
      Rounds<16>(chain, block, v);
      if (ahead > 0) {
        CURVESUM_UNROLL
        for (int i = 0; i < 8; ++i) chain[i] ^= (chain[i] ^ v[i] ^ v[i + 8]) & ~waiting;
        continue;
      }
      // A root gives more output by compressing its last block again with the next counter.
      const auto written = static_cast<size_t>(-ahead / 8);
      Output(nodes, chain, v, written, place);
      if (written + 8 >= nodes.out_words) return;
      counters[0] += 1;
    }
  }

  // Compresses kCount inputs, which stand for the nodes from `first` on.
  static CURVESUM_INLINE void Group(const Blake3Nodes& nodes, const std::string_view* inputs,
                                    size_t first, uint64_t* out) {
    const Place place = {
        .first = first,
        .packs = (nodes.count - first + C::kPackLanes - 1) / C::kPackLanes,
        .out = out + first * nodes.out_words,
    };
    const Column sizes = ColumnOf([&](size_t i) CURVESUM_LAMBDA { return inputs[i].size(); });
    if (nodes.counters != nullptr || nodes.out_words > 8 || !C::AllAreAtMost(sizes, 64)) {
      ManyBlocks(nodes, inputs, sizes, place);
    } else if (C::AllAre(sizes, 32)) {
      // Hashes and keys, the commonest elements, need neither masks nor the block's second half.
      OneBlock<8>(nodes, inputs, sizes, place);
    } else {
      OneBlock<16>(nodes, inputs, sizes, place);
    }
  }
};

using WiderColumns = std::conditional_t<sizeof(Isa::Native) == 64, PairedColumns, void>;

}  // namespace

extern constinit const Blake3KernelsByWidth kBlake3Kernels = {
    .single = {ScalarColumns::kPackLanes, Compressor<ScalarColumns>::Run<>},
    .lanes = {VectorColumns::kPackLanes, Compressor<VectorColumns>::Run<WiderColumns>},
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE
