#include "curvesum/field/byte_search.h"
#include "curvesum/field/internal/pack.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {
namespace {

using Native = Isa::Native;

CURVESUM_INLINE FoundBytes FindInWindow(const char* window, const char* sought) {
  FoundBytes found = {};
  CURVESUM_UNROLL
  for (size_t at = 0; at < kSearchWindow; at += sizeof(Native)) {
    const auto bytes = LoadUnaligned<Vector<char, sizeof(Native)>>(window + at);
    CURVESUM_UNROLL
    for (int k = 0; k < kSoughtBytes; ++k)
      found.of[k] |= Isa::TopBits(As<uint64_t>(bytes == sought[k])) << at;
  }
  return found;
}

void Find(const char* text, size_t size, const char (&sought)[kSoughtBytes], FoundBytes* out) {
  char bytes[kSoughtBytes];  // The stores to `out` cannot change a copy.
  __builtin_memcpy(bytes, sought, sizeof bytes);
  for (; size >= kSearchWindow; size -= kSearchWindow, text += kSearchWindow)
    *out++ = FindInWindow(text, bytes);
  if (size == 0) return;
  char last[kSearchWindow] = {};
  __builtin_memcpy(last, text, size);
  *out = FindInWindow(last, bytes);
  for (uint64_t& mask : out->of) mask &= (uint64_t{1} << size) - 1;
}

// Writes more places than there are bits, so that the number of bits seldom decides a branch.
template <class I>
CURVESUM_INLINE void ListBitsOf(uint64_t mask, uint16_t first, uint16_t* places) {
  if constexpr (requires { I::PlacesOfBits; }) {
    const auto bytes = I::PlacesOfBits(mask);
    for (int done = 0; done == 0 || done < __builtin_popcountll(mask); done += 32) {
      const auto half =
          LoadUnaligned<Vector<uint8_t, 32>>(reinterpret_cast<const char*>(&bytes) + done);
      StoreUnaligned(places + done, __builtin_convertvector(half, Vector<uint16_t, 64>) + first);
    }
  } else {
    const auto take = [&]() CURVESUM_LAMBDA {
      *places++ = first + __builtin_ctzll(mask | uint64_t{1} << 63);
      mask &= mask - 1;
    };
    CURVESUM_UNROLL
    for (int i = 0; i < 8; ++i) take();
    do {
      CURVESUM_UNROLL
      for (int i = 0; i < 4; ++i) take();
    } while (mask != 0);
  }
}

size_t ListBits(const uint64_t* masks, size_t count, uint16_t* places) {
  size_t size = 0;
  for (size_t w = 0; w < count; ++w) {
    ListBitsOf<Isa>(masks[w], static_cast<uint16_t>(kSearchWindow * w), places + size);
    size += __builtin_popcountll(masks[w]);
  }
  return size;
}

}  // namespace

extern constinit const ByteSearch kByteSearch = {.find = Find, .list_bits = ListBits};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE
