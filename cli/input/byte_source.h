#ifndef CURVESUM_CLI_INPUT_BYTE_SOURCE_H_
#define CURVESUM_CLI_INPUT_BYTE_SOURCE_H_

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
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

// A source whose next bytes can be looked at before they are read.
class PeekSource final : public ByteSource {
 public:
  explicit PeekSource(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

  // At least the next `size` bytes, or all that are left. The view lasts until the next call.
  absl::StatusOr<std::string_view> Peek(size_t size);

  // Drops bytes that Peek has shown.
  void Skip(size_t size) { taken_ += size; }

  absl::StatusOr<size_t> Read(std::span<char> out) override;

 private:
  std::unique_ptr<ByteSource> source_;  // Null after its end.
  std::string ahead_;
  size_t taken_ = 0;  // Of ahead_.
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_BYTE_SOURCE_H_
