// Turns statuses and exceptions into the codes and messages of curvesum.h.

#ifndef CURVESUM_CAPI_ERRORS_H_
#define CURVESUM_CAPI_ERRORS_H_

#include <atomic>
#include <new>
#include <stdexcept>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum.h"

// Returns an error if the argument `pointer` is null.
#define CURVESUM_REQUIRE(pointer) \
  if ((pointer) == nullptr) return absl::InvalidArgumentError(#pointer " is NULL")

namespace curvesum::capi {

// Allocates nothing.
curvesum_code Fail(curvesum_code code, std::string_view message, curvesum_error* error);

// Whether the library can run at all. Once it could, `is_ready` spares later calls the question.
curvesum_code CheckReady(curvesum_error* error);
inline std::atomic<bool> is_ready = false;

// Requires a failure.
curvesum_code Report(const absl::Status& status, curvesum_error* error);

// The status that stands for CURVESUM_TOO_DIFFERENT.
absl::Status TooDifferent(std::string_view message);

// Runs the body of a C function, which returns a status.
template <typename Body>
curvesum_code Guarded(curvesum_error* error, Body body) {
  try {
    if (!is_ready.load(std::memory_order_relaxed)) {
      if (const curvesum_code code = CheckReady(error); code != CURVESUM_OK) return code;
    }
    const absl::Status status = body();
    return status.ok() ? CURVESUM_OK : Report(status, error);
  } catch (const std::bad_alloc&) {
    return Fail(CURVESUM_OUT_OF_MEMORY, "out of memory", error);
  } catch (const std::length_error&) {
    return Fail(CURVESUM_OUT_OF_MEMORY, "more memory is needed than can be addressed", error);
  }
}

// Remembers an update that was cut short, so that no digest of a part of the input gets out.
class Wholeness {
 public:
  absl::Status Check() const {
    return whole_ ? absl::OkStatus()
                  : absl::ResourceExhaustedError("memory ran out in an earlier update");
  }

  template <typename Update>
  void Run(Update update) {
    whole_ = false;
    update();
    whole_ = true;
  }

 private:
  bool whole_ = true;
};

}  // namespace curvesum::capi

#endif  // CURVESUM_CAPI_ERRORS_H_
