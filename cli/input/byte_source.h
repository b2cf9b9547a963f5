#ifndef CURVESUM_CLI_INPUT_BYTE_SOURCE_H_
#define CURVESUM_CLI_INPUT_BYTE_SOURCE_H_

#include <cstddef>
#include <span>

#include "absl/status/statusor.h"

namespace curvesum::cli {

// A stream of bytes. Calls may come from several threads, but never overlap.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills a prefix of `out`, which must not be empty, and returns its length: 0 only at the end.
  // It must not be called again after the end or an error.
  virtual absl::StatusOr<size_t> Read(std::span<char> out) = 0;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_BYTE_SOURCE_H_
