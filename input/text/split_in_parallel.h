#ifndef CURVESUM_INPUT_TEXT_SPLIT_IN_PARALLEL_H_
#define CURVESUM_INPUT_TEXT_SPLIT_IN_PARALLEL_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/text/splitter.h"

namespace curvesum::input {

// Runs `splitter` over `stream`, which `lines` came before. Returns the sum of the counts, or else
// the first error in the input, with its line.
absl::StatusOr<Counts> SplitInParallel(ByteStream& stream, uint64_t lines, Splitter& splitter,
                                       const InputOptions& options, const ReadOptions& reading,
                                       const NewSink& new_sink);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TEXT_SPLIT_IN_PARALLEL_H_
