#include "curvesum/capi/errors.h"

#include <cstdlib>

#include "curvesum/base/text.h"
#include "curvesum/field/backend.h"

namespace curvesum::capi {
namespace {

// No other layer that the C interface calls gives this code.
constexpr absl::StatusCode kTooDifferent = absl::StatusCode::kAborted;

curvesum_code CodeOf(const absl::Status& status) {
  switch (status.code()) {
    case kTooDifferent:
      return CURVESUM_TOO_DIFFERENT;
    case absl::StatusCode::kResourceExhausted:
      return CURVESUM_OUT_OF_MEMORY;
    case absl::StatusCode::kUnavailable:
      return CURVESUM_UNAVAILABLE;
    default:
      return CURVESUM_INVALID;
  }
}

// It runs just after the runtime's own attempt, and asks for more than libstdc++'s 72 KiB.
const bool kLoadedWithoutMemory = [] {
  void* volatile block = std::malloc(size_t{80} << 10);
  const bool refused = block == nullptr;
  std::free(block);
  return refused;
}();

}  // namespace

curvesum_code CheckReady(curvesum_error* error) {
  // The C++ runtime sets memory aside as it loads, so that it can throw when there is no other. If
  // it could not, throwing may abort.
  if (kLoadedWithoutMemory)
    return Fail(CURVESUM_OUT_OF_MEMORY, "there was no memory when the library was loaded", error);
  // Some of the library would abort without a back end.
  if (const auto backend = BackendName(); !backend.ok())
    return Fail(CURVESUM_UNAVAILABLE, backend.status().message(), error);
  is_ready.store(true, std::memory_order_relaxed);
  return CURVESUM_OK;
}

curvesum_code Fail(curvesum_code code, std::string_view message, curvesum_error* error) {
  if (error != nullptr) {
    message = Head(message, sizeof error->message - 1);
    error->message[message.copy(error->message, message.size())] = '\0';
  }
  return code;
}

curvesum_code Report(const absl::Status& status, curvesum_error* error) {
  return Fail(CodeOf(status), Printable(status.message()), error);
}

absl::Status TooDifferent(std::string_view message) { return {kTooDifferent, message}; }

}  // namespace curvesum::capi
