// The caller's Arrow stream as a Source.

#ifndef CURVESUM_CAPI_ARROW_H_
#define CURVESUM_CAPI_ARROW_H_

#include <memory>

#include "absl/status/statusor.h"
#include "curvesum.h"
#include "curvesum/input/formats/arrow/stream.h"
#include "curvesum/input/source.h"

namespace curvesum::capi {

using Producer = input::Owned<table::ArrowArrayStream>;

// Cannot fail, so a call does it first. The result is empty for a null or released stream.
Producer TakeOver(ArrowArrayStream* stream);

// A table gives the records of all its columns. The source can be read once.
absl::StatusOr<std::unique_ptr<input::Source>> OpenSource(Producer producer);

}  // namespace curvesum::capi

#endif  // CURVESUM_CAPI_ARROW_H_
