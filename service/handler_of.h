#ifndef CURVESUM_SERVICE_HANDLER_OF_H_
#define CURVESUM_SERVICE_HANDLER_OF_H_

#include <optional>
#include <utility>

#include "curvesum/service/handler.h"

// Sets `variable` from a StatusOr, or returns its error.
#define CURVESUM_ASSIGN_OR_RETURN(variable, expression) \
  do {                                                  \
    auto result = (expression);                         \
    if (!result.ok()) return result.status();           \
    (variable) = *std::move(result);                    \
  } while (false)

namespace curvesum::service {

// The part of a handler that holds its request.
template <class Request, Limit Limits::* kCountLimit>
class HandlerOf : public Handler {
 public:
  explicit HandlerOf(const Limits& limits) : limits_(limits) {}

  google::protobuf::Message& NewRequest() final { return request_.emplace(); }
  const Limit& count_limit() const final { return limits_.*kCountLimit; }

 protected:
  const Limits& limits() const { return limits_; }
  const Request& request() const { return *request_; }
  void FreeRequest() { request_.reset(); }

 private:
  const Limits& limits_;
  std::optional<Request> request_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_HANDLER_OF_H_
