#ifndef CURVESUM_HASH_STREAM_HASH_H_
#define CURVESUM_HASH_STREAM_HASH_H_

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/base/buffer.h"

namespace curvesum {

// Fills a prefix of its argument, and returns the length: 0 only at the end.
using ReadBytes = std::function<absl::StatusOr<size_t>(std::span<char>)>;

// The 32 bytes of plain BLAKE3, for a stream of any length. `buffer` is working space.
absl::StatusOr<std::string> HashStream(const ReadBytes& read, Buffer& buffer);

}  // namespace curvesum

#endif  // CURVESUM_HASH_STREAM_HASH_H_
