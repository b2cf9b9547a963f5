#ifndef CURVESUM_CLI_INPUT_UNPACK_DECODER_H_
#define CURVESUM_CLI_INPUT_UNPACK_DECODER_H_

#include <memory>
#include <span>
#include <string_view>

#include "absl/status/status.h"

namespace curvesum::cli {

// Undoes one layer of packing.
class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  // Takes bytes off the front of `in`, and writes to the front of `out` and takes that off too.
  // `out` must not be empty. Unless it fails, it does one or the other if either can be done.
  virtual absl::Status Decode(std::string_view& in, std::span<char>& out) = 0;

  // Fails if the input may not end here. Requires that Decode has nothing more to write.
  virtual absl::Status Finish() const = 0;
};

// Both read any number of members or frames, and refuse whatever else follows.
std::unique_ptr<Decoder> NewGzipDecoder();
std::unique_ptr<Decoder> NewZstdDecoder();

// From UTF-16 with a byte order mark, which it keeps, to UTF-8.
std::unique_ptr<Decoder> NewUtf16Decoder(bool big_endian);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_UNPACK_DECODER_H_
