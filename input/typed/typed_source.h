#ifndef CURVESUM_INPUT_TYPED_TYPED_SOURCE_H_
#define CURVESUM_INPUT_TYPED_TYPED_SOURCE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

// The rows of `table`. Threads take a stream each, and share the last ones.
absl::StatusOr<std::unique_ptr<Source>> OpenTypedSource(std::unique_ptr<TypedTable> table,
                                                        const InputOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TYPED_TYPED_SOURCE_H_
