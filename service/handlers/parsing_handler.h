#ifndef CURVESUM_SERVICE_HANDLERS_PARSING_HANDLER_H_
#define CURVESUM_SERVICE_HANDLERS_PARSING_HANDLER_H_

#include <map>
#include <optional>

#include "curvesum/base/status.h"
#include "curvesum/service/handlers/handler.h"
#include "curvesum/service/handlers/parse_cost.h"
#include "curvesum/service/handlers/wire_elements.h"

namespace curvesum::service {

// The part of a handler that parses and holds its request. `kCountLimit` bounds the request's
// repeated fields: no valid request has over twice as many values.
template <class Request, Limit Limits::* kCountLimit>
class ParsingHandler : public Handler {
 public:
  explicit ParsingHandler(const ServerState& server) : server_(server) {}

  absl::StatusOr<uint64_t> Measure(std::string_view wire) const final {
    constexpr uint64_t kOtherValues = 64;
    const std::optional<ParseCost> cost = ParseCostOf(wire, *Request::descriptor());
    if (!cost) return Malformed();
    const Limit& limit = limits().*kCountLimit;
    if (cost->values > 2 * limit.value + kOtherValues)
      return limit.Check(cost->values, "values in the request");
    return cost->overhead_bytes + MostReplyBytes(cost->values, wire.size());
  }

  absl::StatusOr<WorkSize> Plan(std::string_view wire) final {
    Parsed& parsed = parsed_.emplace();
    if (!ParseRequest(wire, parsed.request, parsed.elements)) return Malformed();
    return PlanParsed();
  }

 protected:
  virtual absl::StatusOr<WorkSize> PlanParsed() = 0;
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

#endif  // CURVESUM_SERVICE_HANDLERS_PARSING_HANDLER_H_
