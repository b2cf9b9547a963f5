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
  std::string error;                  // Up to its first colon, which is the place.

  friend bool operator==(const Outcome&, const Outcome&) = default;
  friend std::ostream& operator<<(std::ostream& out, const Outcome& outcome) {
    return out << outcome.elements.size() << " elements, error '" << outcome.error << "'";
  }
};

// Whether the real reader would unpack `bytes`, know their format, or find a "sep=" line.
bool IsBeyondNaiveReader(std::string_view bytes, const InputOptions& options);

// A table must have a header, a named delimiter and allow_empty, and no flag that names a column.
Outcome ReadNaively(std::string_view bytes, const InputOptions& options);

Outcome ReadTableNaively(std::string_view text, const InputOptions& options);

// By ReadElements. A count that differs from what the sinks saw shows up as an error.
Outcome ReadReally(std::unique_ptr<ByteSource> source, const InputOptions& options,
                   const Schedule& schedule);

}  // namespace curvesum::cli

#endif  // CURVESUM_TESTS_CLI_REFERENCE_H_
