#ifndef CURVESUM_SERVICE_HANDLER_OF_H_
#define CURVESUM_SERVICE_HANDLER_OF_H_

#include <map>
#include <optional>

#include "curvesum/base/status.h"
#include "curvesum/service/handler.h"
#include "curvesum/service/wire_census.h"
#include "curvesum/service/wire_elements.h"

namespace curvesum::service {

// The part of a handler that parses and holds its request. `kCountLimit` bounds the request's
// repeated fields: no valid request has over twice as many values.
template <class Request, Limit Limits::* kCountLimit>
class HandlerOf : public Handler {
 public:
  explicit HandlerOf(const ServerState& server) : server_(server) {}

  absl::StatusOr<uint64_t> Measure(std::string_view wire) const final {
    constexpr uint64_t kOtherValues = 64;
    const std::optional<WireCensus> census = TakeCensus(wire, *Request::descriptor());
    if (!census) return Malformed();
    const Limit& limit = limits().*kCountLimit;
    if (census->values > 2 * limit.value + kOtherValues)
      return limit.Check(census->values, "values in the request");
    return census->overhead_bytes + MostReplyBytes(census->values, wire.size());
  }

  absl::StatusOr<Work> Plan(std::string_view wire) final {
    Parsed& parsed = parsed_.emplace();
    if (!ParseRequest(wire, parsed.request, parsed.elements)) return Malformed();
    return PlanParsed();
  }

 protected:
  virtual absl::StatusOr<Work> PlanParsed() = 0;
  virtual uint64_t MostReplyBytes(uint64_t /*values*/, uint64_t /*request_bytes*/) const {
    return 0;
  }

  const ServerState& server() const { return server_; }
  const Limits& limits() const { return server_.limits; }
  // Its fields of the type Elements are empty, and are in elements() by their numbers.
  const Request& request() const { return parsed_->request; }
  const WireElements& elements(int number) { return parsed_->elements[number]; }
  void FreeRequest() { parsed_.reset(); }

 private:
  struct Parsed {
    Request request;
    std::map<int, WireElements> elements;
  };

  static absl::Status Malformed() {
    return absl::InvalidArgumentError(
        absl::StrCat("the request is not a valid ", Request::descriptor()->full_name()));
  }

  const ServerState& server_;
  std::optional<Parsed> parsed_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_HANDLER_OF_H_
