#include "curvesum/capi/errors.h"

#include <cstdlib>

#include "curvesum/base/text.h"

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

bool WasLoadedWithoutMemory() { return kLoadedWithoutMemory; }

curvesum_code Fail(curvesum_code code, std::string_view message, curvesum_error* error) {
  if (error != nullptr) {
    message = Head(message, sizeof error->message - 1);
    error->message[message.copy(error->message, message.size())] = '\0';
  }
  return code;
}

curvesum_code Report(const absl::Status& status, curvesum_error* error) {
  return status.ok() ? CURVESUM_OK : Fail(CodeOf(status), Printable(status.message()), error);
}

absl::Status TooDifferent(std::string_view message) { return {kTooDifferent, message}; }

}  // namespace curvesum::capi
