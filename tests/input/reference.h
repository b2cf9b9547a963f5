// A naive statement of the input rules, and the means to compare the real reader with it.

#ifndef CURVESUM_TESTS_INPUT_REFERENCE_H_
#define CURVESUM_TESTS_INPUT_REFERENCE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/storage/byte_stream.h"

namespace curvesum::input {

// Gives `bytes`, which must outlive it, at most `step` at a time, and then ends with `end`.
std::unique_ptr<ByteStream> StringStream(std::string_view bytes, size_t step,
                                         absl::Status end = absl::OkStatus());

struct Outcome {
  std::vector<std::string> elements;             // Sorted, and empty after an error.
  std::string error;                             // Up to its first colon, which is the place.
  std::map<uint64_t, std::string> by_line = {};  // The same elements.

  void Add(uint64_t line, std::string_view element) {
    elements.emplace(std::ranges::upper_bound(elements, element), element);
    by_line[line] = element;
  }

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

// As a file source does.
absl::StatusOr<ReadResult> ReadStream(std::unique_ptr<ByteStream> stream,
                                      const InputOptions& options, const ReadOptions& reading,
                                      const NewSink& new_sink);

// The same, with origins. A count that differs from what the sinks saw shows up as an error.
Outcome ReadReally(std::unique_ptr<ByteStream> stream, const InputOptions& options,
                   ReadOptions reading);

}  // namespace curvesum::input

#endif  // CURVESUM_TESTS_INPUT_REFERENCE_H_
