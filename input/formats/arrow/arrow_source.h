#ifndef CURVESUM_INPUT_FORMATS_ARROW_ARROW_SOURCE_H_
#define CURVESUM_INPUT_FORMATS_ARROW_ARROW_SOURCE_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/formats/arrow/stream.h"
#include "curvesum/input/source.h"
#include "curvesum/table/columns.h"

namespace curvesum::input {

// Opens stream number `index` of those that make up the input, or gives none after the last. Each
// reading starts at 0, and there is at least one stream. Their types may differ.
using ArrowStreams = std::function<absl::StatusOr<std::optional<ArrowStream>>(size_t index)>;

struct ArrowOptions {
  // With columns, each row is a record. With none, each string or binary value is an element.
  std::vector<table::ChosenColumn> columns = {};
  std::vector<std::string> null = {};
  bool empty_as_null = false;
  bool exact = false;          // As in InputOptions.
  bool verbatim_text = false;  // As for ArrowRowEncoder.
};

// Only the calling thread touches the streams, and it holds at most two arrays for each thread.
// Errors that come from a type, and not from a value, have the code kFailedPrecondition.
absl::StatusOr<std::unique_ptr<Source>> OpenArrowSource(ArrowStreams streams, ArrowOptions options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_ARROW_ARROW_SOURCE_H_
