// The errors of Apache Arrow's library, as ours.

#ifndef CURVESUM_INPUT_FORMATS_PARQUET_LIBRARY_STATUS_H_
#define CURVESUM_INPUT_FORMATS_PARQUET_LIBRARY_STATUS_H_

#include <exception>
#include <new>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "arrow/result.h"
#include "arrow/status.h"
#include "curvesum/base/status.h"
#include "parquet/exception.h"

namespace curvesum::input {

inline absl::Status StatusOf(const arrow::Status& status) {
  if (status.ok()) return absl::OkStatus();
  return status.IsOutOfMemory() ? OutOfMemory()
                                : absl::DataLossError(absl::StripAsciiWhitespace(status.message()));
}

template <typename Value>
absl::StatusOr<Value> ValueOf(arrow::Result<Value> result) {
  CURVESUM_RETURN_IF_ERROR(StatusOf(result.status()));
  return result.MoveValueUnsafe();
}

// The library reports some faults by exceptions.
template <typename Work>
auto Guarded(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  } catch (const parquet::ParquetStatusException& error) {
    return error.status().IsOutOfMemory() ? OutOfMemory() : absl::DataLossError(error.what());
  } catch (const std::exception& error) {
    return absl::DataLossError(error.what());
  }
}

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_PARQUET_LIBRARY_STATUS_H_
