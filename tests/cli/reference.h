// A naive statement of the input rules, and the means to compare the real reader with it.

#ifndef CURVESUM_TESTS_CLI_REFERENCE_H_
#define CURVESUM_TESTS_CLI_REFERENCE_H_

#include <cstddef>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/cli/input/byte_source.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/read_elements.h"

namespace curvesum::cli {

// Gives `bytes`, which must outlive it, at most `step` at a time, and then ends with `end`.
std::unique_ptr<ByteSource> StringSource(std::string_view bytes, size_t step,
                                         absl::Status end = absl::OkStatus());

struct Outcome {
  std::vector<std::string> elements;  // Sorted, and empty after an error.
  std::string error;                  // Up to its first colon: the place, or the refused packing.

  friend bool operator==(const Outcome&, const Outcome&) = default;
  friend std::ostream& operator<<(std::ostream& out, const Outcome& outcome) {
    return out << outcome.elements.size() << " elements, error '" << outcome.error << "'";
  }
};

Outcome ReadNaively(std::string_view bytes, const InputOptions& options);

// By ReadElements. A count that differs from what the sinks saw shows up as an error.
Outcome ReadReally(std::unique_ptr<ByteSource> source, const InputOptions& options,
                   const Schedule& schedule);

}  // namespace curvesum::cli

#endif  // CURVESUM_TESTS_CLI_REFERENCE_H_
