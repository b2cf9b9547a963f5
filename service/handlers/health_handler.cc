#include <memory>
#include <string>

#include "curvesum/proto/health.pb.h"
#include "curvesum/service/handlers/parsing_handler.h"

namespace curvesum::service {
namespace {

using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;

class HealthHandler final : public ParsingHandler<HealthCheckRequest, &Limits::digests> {
 public:
  HealthHandler(const ServerState& server, bool watches)
      : ParsingHandler(server), watches_(watches) {}

  absl::StatusOr<WorkSize> PlanParsed() override {
    known_ = request().service().empty() || request().service() == "curvesum.v1.CurveHashService";
    if (!known_ && !watches_) return absl::NotFoundError("there is no such service");
    return WorkSize{};
  }

  absl::StatusOr<std::string> Conclude() override { return ""; }

  absl::StatusOr<std::string> Total() override {
    HealthCheckResponse response;
    response.set_status(!known_ ? HealthCheckResponse::SERVICE_UNKNOWN
                        : server().phase == ServerState::Phase::kServing
                            ? HealthCheckResponse::SERVING
                            : HealthCheckResponse::NOT_SERVING);
    return response.SerializeAsString();
  }

 private:
  const bool watches_;
  bool known_ = false;
};

}  // namespace

std::unique_ptr<Handler> NewHealthCheckHandler(const ServerState& server) {
  return std::make_unique<HealthHandler>(server, false);
}

std::unique_ptr<Handler> NewHealthWatchHandler(const ServerState& server) {
  return std::make_unique<HealthHandler>(server, true);
}

}  // namespace curvesum::service
