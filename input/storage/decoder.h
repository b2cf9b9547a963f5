#ifndef CURVESUM_INPUT_STORAGE_DECODER_H_
#define CURVESUM_INPUT_STORAGE_DECODER_H_

#include <memory>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/base/interface.h"

namespace curvesum::input {

// Undoes one layer of packing.
class Decoder : public Interface {
 public:
  // Takes bytes off the front of `in`, and writes to the front of `out` and takes that off too.
  // `out` must not be empty. Unless it fails, it does one or the other if either can be done.
  virtual absl::Status Decode(std::string_view& in, std::span<char>& out) = 0;

  // Fails if the input may not end here. Requires that Decode has nothing more to write.
  virtual absl::Status Finish() const = 0;
};

// Both read any number of members or frames, and refuse whatever else follows, except for
// zeros after gzip.
std::unique_ptr<Decoder> NewGzipDecoder();
std::unique_ptr<Decoder> NewZstdDecoder();

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_DECODER_H_
