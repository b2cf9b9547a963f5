#ifndef CURVESUM_SERVICE_HANDLER_H_
#define CURVESUM_SERVICE_HANDLER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/service/limits.h"
#include "google/protobuf/message.h"

namespace curvesum::service {

// What a request asks for.
struct Work {
  size_t slices = 0;
  uint64_t elements = 0;     // or messages, or digests
  uint64_t bytes = 0;        // in them
  uint64_t reply_bytes = 0;  // at most, if the reply may be large
};

// The meaning of one call, apart from transport and threads. For each request the caller fills
// NewRequest(), and calls Plan(), RunSlice() for each slice and Conclude(). After an error, or if
// slices were left out, the handler must not be used again.
class Handler {
 public:
  virtual ~Handler() = default;

  virtual google::protobuf::Message& NewRequest() = 0;
  // The limit on a request's repeated fields. No valid request has over twice as many values.
  virtual const Limit& count_limit() const = 0;

  virtual absl::StatusOr<Work> Plan() = 0;
  // Thread-safe.
  virtual void RunSlice(size_t slice) = 0;
  // Returns the serialized response so far, and frees the request.
  virtual absl::StatusOr<std::string> Conclude() = 0;
};

// `limits` must outlive these. They require a usable back end.
std::unique_ptr<Handler> NewHashToCurveHandler(const Limits& limits);
std::unique_ptr<Handler> NewMultisetHandler(const Limits& limits);
std::unique_ptr<Handler> NewMergeHandler(const Limits& limits);
std::unique_ptr<Handler> NewInfoHandler(const Limits& limits);

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_HANDLER_H_
