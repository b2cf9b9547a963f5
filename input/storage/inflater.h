#ifndef CURVESUM_INPUT_STORAGE_INFLATER_H_
#define CURVESUM_INPUT_STORAGE_INFLATER_H_

#include <memory>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/base/interface.h"

namespace curvesum::input {

// Unpacks one member of a gzip file at a time.
class Inflater : public Interface {
 public:
  // As Decoder::Decode, but it takes nothing beyond the member. Returns whether that has ended with
  // the right checksum and length, and the next call then starts another. The message of a
  // kDataLoss error is a few words on the damage. Requires sizes below 2^32.
  virtual absl::StatusOr<bool> Inflate(std::string_view& in, std::span<char>& out) = 0;
};

// By ISA-L, which is about three times as fast, where the build has it, and otherwise by zlib.
std::unique_ptr<Inflater> NewInflater();

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_INFLATER_H_
