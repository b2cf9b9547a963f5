#include "curvesum/hash/internal/blake3.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {

CURVESUM_DEFINE_TABLE_FINDER(FindBlake3Kernels, Blake3KernelsByWidth, kBlake3Kernels)

namespace {

constexpr uint32_t kChunkStart = 1;
constexpr uint32_t kChunkEnd = 2;
constexpr uint32_t kParent = 4;
constexpr uint32_t kRoot = 8;
constexpr uint32_t kKeyedHash = 16;
constexpr uint32_t kDeriveKeyContext = 32;
constexpr uint32_t kDeriveKeyMaterial = 64;

constexpr size_t kKeyWords = sizeof(Blake3::Key) / sizeof(uint64_t);
constexpr size_t kMaxBlocks = kBlake3ChunkBytes / kBlake3BlockBytes;

// The nodes that go to a kernel at a time when they have to be sorted or gathered.
constexpr size_t kSlice = 512;

Blake3::Key Iv() { return std::to_array(kBlake3Iv); }

size_t BlocksOf(std::string_view input) {
  return (input.size() + kBlake3BlockBytes - 1) / kBlake3BlockBytes;
}

// Whether every message is one chunk, and their lengths are so close that sorting saves no time.
bool RunWellInOrder(std::span<const std::string_view> messages) {
  size_t any_bits = 0;
  for (const std::string_view message : messages) any_bits |= message.size();
  if (any_bits < 2 * kBlake3BlockBytes) return true;
  size_t longest = 0;
  size_t total = 0;
  for (const std::string_view message : messages) {
    longest = std::max(longest, message.size());
    total += message.size();
  }
  return longest <= kBlake3ChunkBytes && longest <= total / messages.size() + kBlake3BlockBytes;
}

Blake3::Key GatherKey(const uint64_t* words, size_t stride) {
  std::array<uint64_t, kKeyWords> gathered;
  for (size_t i = 0; i < kKeyWords; ++i) gathered[i] = words[i * stride];
  return std::bit_cast<Blake3::Key>(gathered);
}

std::string_view ParentOf(const Blake3::Key* children) {
  return {reinterpret_cast<const char*>(children), 2 * sizeof(Blake3::Key)};
}

}  // namespace

Blake3::Blake3(Backend backend, const Key& key, uint32_t mode)
    : kernels_(FindBlake3Kernels(backend)), key_(key), mode_(mode) {
  CURVESUM_CHECK(kernels_ != nullptr);
}

Blake3 Blake3::Plain(Backend backend) { return {backend, Iv(), 0}; }

Blake3 Blake3::Keyed(Backend backend, const Key& key) { return {backend, key, kKeyedHash}; }

Blake3 Blake3::DeriveKey(Backend backend, std::string_view context) {
  return {backend, Blake3(backend, Iv(), kDeriveKeyContext).HashToKey(context), kDeriveKeyMaterial};
}

Blake3::Key Blake3::HashToKey(std::string_view message) const {
  uint64_t words[kKeyWords];
  Hash({&message, 1}, Width::kSingle, kKeyWords, words);
  return GatherKey(words, 1);
}

Blake3Nodes Blake3::Nodes(std::span<const std::string_view> inputs, uint32_t kind,
                          size_t out_words) const {
  const bool chunks = (kind & kParent) == 0;
  return {
      .key = key_.data(),
      .inputs = inputs.data(),
      .count = inputs.size(),
      .counters = nullptr,
      .flags = mode_ | (kind & kParent),
      .first_flags = chunks ? kChunkStart : 0,
      .last_flags = (chunks ? kChunkEnd : 0) | (kind & kRoot),
      .out_words = out_words,
  };
}

template <class Take>
void Blake3::CompressMixed(const Blake3Nodes& nodes, Take take) const {
  if (nodes.count == 0) return;
  const Blake3Kernels& kernels = nodes.count == 1 ? kernels_->single : kernels_->lanes;
  const size_t most = std::min(nodes.count, kSlice);
  std::vector<std::string_view> inputs(most);
  std::vector<uint64_t> counters(nodes.counters != nullptr ? most : 0);
  uint16_t origins[kSlice];  // where each input was in the slice before sorting
  WordBuffer out((most + kMaxLanes) * nodes.out_words);
  for (size_t first = 0; first < nodes.count; first += kSlice) {
    Blake3Nodes slice = nodes;
    slice.count = std::min(nodes.count - first, kSlice);
    slice.inputs = inputs.data();
    if (nodes.counters != nullptr) slice.counters = counters.data();

    // A counting sort by the number of blocks.
    size_t next[kMaxBlocks + 2] = {};
    for (size_t i = first; i < first + slice.count; ++i) ++next[BlocksOf(nodes.inputs[i]) + 1];
    for (size_t blocks = 1; blocks <= kMaxBlocks; ++blocks) next[blocks] += next[blocks - 1];
    for (size_t i = first; i < first + slice.count; ++i) {
      const size_t place = next[BlocksOf(nodes.inputs[i])]++;
      inputs[place] = nodes.inputs[i];
      origins[place] = static_cast<uint16_t>(i - first);
      if (nodes.counters != nullptr) counters[place] = nodes.counters[i];
    }

    kernels.compress(slice, out.data());
    for (size_t place = 0; place < slice.count; ++place) {
      take(first + origins[place], &out[PackedOffset(place, nodes.out_words, kernels.lanes)],
           kernels.lanes);
    }
  }
  Wipe(out.data(), out.size() * sizeof(uint64_t));
}

// All the trees grow together, a level at a time, so that even small ones fill the lanes. Pairing
// neighbours and passing an odd last node up unchanged gives BLAKE3's tree, in which every left
// subtree is full.
Blake3::Keys Blake3::ChildrenOfRoots(std::span<const std::string_view> messages,
                                     uint64_t first_chunk) const {
  std::vector<size_t> widths;  // of each tree's current level
  std::vector<std::string_view> inputs;
  std::vector<uint64_t> counters;
  for (const std::string_view message : messages) {
    widths.push_back((message.size() + kBlake3ChunkBytes - 1) / kBlake3ChunkBytes);
    for (size_t chunk = 0; chunk < widths.back(); ++chunk) {
      inputs.push_back(message.substr(chunk * kBlake3ChunkBytes, kBlake3ChunkBytes));
      counters.push_back(first_chunk + chunk);
    }
  }
  Keys level(inputs.size());
  Blake3Nodes chunks = Nodes(inputs, 0, kKeyWords);
  chunks.counters = counters.data();
  CompressMixed(chunks, [&](size_t i, const uint64_t* words, size_t stride) {
    level[i] = GatherKey(words, stride);
  });

  std::vector<size_t> places;
  while (level.size() > 2 * messages.size()) {
    Keys above;
    above.reserve(level.size() / 2 + 2 * messages.size());
    inputs.clear();
    places.clear();
    const Key* node = level.data();
    for (size_t& width : widths) {
      const size_t pairs = width > 2 ? width / 2 : 0;
      for (size_t i = 0; i < pairs; ++i) {
        inputs.push_back(ParentOf(node + 2 * i));
        places.push_back(above.size());
        above.emplace_back();
      }
      above.insert(above.end(), node + 2 * pairs, node + width);
      node += width;
      width -= pairs;
    }
    CompressMixed(Nodes(inputs, kParent, kKeyWords),
                  [&](size_t i, const uint64_t* words, size_t stride) {
                    above[places[i]] = GatherKey(words, stride);
                  });
    level.swap(above);
  }
  return level;
}

Blake3::Key Blake3::CompressOne(const Blake3Nodes& node) const {
  uint64_t words[kKeyWords];
  kernels_->single.compress(node, words);
  return GatherKey(words, 1);
}

Blake3::Key Blake3::Subtree(std::string_view bytes, uint64_t first_chunk) const {
  if (bytes.size() > kBlake3ChunkBytes) {
    const Keys children = ChildrenOfRoots({&bytes, 1}, first_chunk);
    return Parent(children[0], children[1], /*root=*/false);
  }
  Blake3Nodes chunk = Nodes({&bytes, 1}, 0, kKeyWords);
  chunk.counters = &first_chunk;
  return CompressOne(chunk);
}

Blake3::Key Blake3::Parent(const Key& left, const Key& right, bool root) const {
  const std::array<Key, 2> children = {left, right};
  const std::string_view input = ParentOf(children.data());
  return CompressOne(Nodes({&input, 1}, kParent | (root ? kRoot : 0), kKeyWords));
}

void Blake3::Hash(std::span<const std::string_view> messages, Width width, size_t out_words,
                  uint64_t* out) const {
  const Blake3Kernels& kernels = width == Width::kSingle ? kernels_->single : kernels_->lanes;
  if (RunWellInOrder(messages)) return kernels.compress(Nodes(messages, kRoot, out_words), out);

  const size_t lanes = kernels.lanes;
  const size_t last_pack = (messages.size() - 1) & ~(lanes - 1);
  std::fill_n(out + last_pack * out_words, lanes * out_words, 0);
  const auto place = [&](size_t message, const uint64_t* words, size_t stride) {
    uint64_t* to = out + PackedOffset(message, out_words, lanes);
    for (size_t i = 0; i < out_words; ++i) to[i * lanes] = words[i * stride];
  };

  struct Subset {
    std::vector<std::string_view> inputs;
    std::vector<size_t> origins;
  } chunks, trees;
  chunks.inputs.reserve(messages.size());
  chunks.origins.reserve(messages.size());
  for (size_t i = 0; i < messages.size(); ++i) {
    Subset& subset = messages[i].size() <= kBlake3ChunkBytes ? chunks : trees;
    subset.inputs.push_back(messages[i]);
    subset.origins.push_back(i);
  }
  const auto finish = [&](const Subset& subset, uint32_t kind) {
    CompressMixed(Nodes(subset.inputs, kind, out_words),
                  [&](size_t i, const uint64_t* words, size_t stride) {
                    place(subset.origins[i], words, stride);
                  });
  };
  finish(chunks, kRoot);
  const Keys children = ChildrenOfRoots(trees.inputs);
  for (size_t i = 0; i < trees.inputs.size(); ++i) trees.inputs[i] = ParentOf(&children[2 * i]);
  finish(trees, kParent | kRoot);
}

}  // namespace curvesum::internal
