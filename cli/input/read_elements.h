#ifndef CURVESUM_CLI_INPUT_READ_ELEMENTS_H_
#define CURVESUM_CLI_INPUT_READ_ELEMENTS_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/share_out.h"
#include "curvesum/cli/input/splitter.h"

namespace curvesum::cli {

struct InputSummary {
  Counts counts = {};
  std::vector<std::string> columns = {};  // The names in a table's records, in their order.
};

// Gives each element of `source` to one sink. Fails with the first error in the input, and then the
// sinks have seen an unspecified part of it. Requires that CheckOptions(options) is OK.
absl::StatusOr<InputSummary> ReadElements(std::unique_ptr<ByteSource> source,
                                          const InputOptions& options, const Schedule& schedule,
                                          const NewSink& new_sink);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_READ_ELEMENTS_H_
