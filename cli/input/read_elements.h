#ifndef CURVESUM_CLI_INPUT_READ_ELEMENTS_H_
#define CURVESUM_CLI_INPUT_READ_ELEMENTS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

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

// Gives each element of `source` to one sink, and returns their number or else the first error in
// the input, with its line. After an error the sinks have seen an unspecified part of the input.
//
// `new_sink` is called on the calling thread, once for each thread that will work, and each sink
// is used by one thread. With one thread the elements come in order.
absl::StatusOr<uint64_t> ReadElements(std::unique_ptr<ByteSource> source,
                                      const InputOptions& options, const Schedule& schedule,
                                      const std::function<ElementSink()>& new_sink);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_READ_ELEMENTS_H_
