#ifndef CURVESUM_CLI_INPUT_SPLITTER_H_
#define CURVESUM_CLI_INPUT_SPLITTER_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/cli/input/options.h"

namespace curvesum::cli {

// Takes a batch of elements, whose bytes last until it returns. An error stops the reading.
using ElementSink = std::function<absl::Status(std::span<const std::string_view>)>;

struct SplitResult {
  uint64_t lines = 0;     // Those before the bad line, if there is one.
  uint64_t elements = 0;  // The lines that were not skipped.
  absl::Status status;
  bool bad_line = false;  // Whether `status` is about the next line, rather than from the sink.
};

// Gives the elements in `block` to `sink`, in order, up to the first bad line. The last line needs
// no terminator. Elements point into `block`, which the hex format overwrites.
SplitResult SplitBlock(std::span<char> block, const InputOptions& options, const ElementSink& sink);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_SPLITTER_H_
