#ifndef CURVESUM_INPUT_OBSERVED_SOURCE_H_
#define CURVESUM_INPUT_OBSERVED_SOURCE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "curvesum/input/source.h"

namespace curvesum::input {

// What is added to the source of a database's table.
struct Observations {
  std::optional<TableRules> rules = {};
  std::function<void(uint64_t rows, bool whole)> progress = {};  // `whole` is of the reading.
};

std::unique_ptr<Source> Observed(std::unique_ptr<Source> source, Observations observations);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_OBSERVED_SOURCE_H_
