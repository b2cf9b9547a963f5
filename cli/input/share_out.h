#ifndef CURVESUM_CLI_INPUT_SHARE_OUT_H_
#define CURVESUM_CLI_INPUT_SHARE_OUT_H_

#include <cstddef>
#include <cstdint>
#include <functional>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/splitter.h"

namespace curvesum::cli {

// Reading is serial, so more threads than this would only take memory.
inline constexpr int kMaxThreads = 64;

// How the work is shared out. It never changes the elements, or the error.
struct Schedule {
  int threads = 1;                         // An upper bound: short inputs start none.
  size_t block_bytes = size_t{256} << 10;  // Stays in the L2 cache between the read and the hash.
};

// Is called on the calling thread, once for each thread that will work. Each sink is used by one
// thread, and with one thread the elements come in order.
using NewSink = std::function<ElementSink()>;

// Runs `splitter` over `source`, which `lines` came before. Returns the sum of the counts, or else
// the first error in the input, with its line.
absl::StatusOr<Counts> ShareOut(ByteSource& source, uint64_t lines, Splitter& splitter,
                                const InputOptions& options, const Schedule& schedule,
                                const NewSink& new_sink);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_SHARE_OUT_H_
