#include "curvesum/hash/stream_hash.h"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/field/internal/dispatch.h"
#include "curvesum/hash/internal/blake3.h"
#include "curvesum/hash/internal/kernels.h"

namespace curvesum {
namespace {

using internal::Blake3;

// A power of two, so that each piece is a subtree. It stays in the L2 cache.
constexpr size_t kPieceChunks = 256;
constexpr size_t kPieceBytes = kPieceChunks * internal::kBlake3ChunkBytes;

}  // namespace

absl::StatusOr<std::string> HashStream(const ReadBytes& read, Buffer& buffer) {
  CURVESUM_ASSIGN_OR_RETURN(const internal::Backend backend, internal::ActiveBackend());
  const Blake3 blake3 = Blake3::Plain(backend);
  // One byte more shows whether a piece is the last.
  if (!buffer.Reserve(kPieceBytes + 1)) return OutOfMemory();
  const std::span<char> room(buffer.data(), kPieceBytes + 1);
  std::vector<Blake3::Key> subtrees;  // Full ones of falling size, one for each bit of `pieces`.
  uint64_t pieces = 0;
  size_t size = 0;
  while (true) {
    CURVESUM_ASSIGN_OR_RETURN(const size_t got, read(room.subspan(size)));
    if (got == 0) break;
    size += got;
    if (size < room.size()) continue;
    Blake3::Key key = blake3.Subtree({room.data(), kPieceBytes}, pieces * kPieceChunks);
    for (int merges = std::countr_zero(++pieces); merges > 0; --merges, subtrees.pop_back()) {
      key = blake3.Parent(subtrees.back(), key, /*root=*/false);
    }
    subtrees.push_back(key);
    room.front() = room.back();
    size = 1;
  }
  const std::string_view last(room.data(), size);
  Blake3::Key key =
      pieces == 0 ? blake3.HashToKey(last) : blake3.Subtree(last, pieces * kPieceChunks);
  for (; !subtrees.empty(); subtrees.pop_back())
    key = blake3.Parent(subtrees.back(), key, /*root=*/subtrees.size() == 1);
  return std::string(reinterpret_cast<const char*>(key.data()), sizeof key);
}

}  // namespace curvesum
