#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "curvesum/oprf/parted_evaluation.h"
#include "curvesum/proto/curvesum.pb.h"
#include "curvesum/service/handlers/parsing_handler.h"
#include "curvesum/service/handlers/request_fields.h"

namespace curvesum::service {
namespace {

class EvaluateHandler final : public ParsingHandler<v1::BlindEvaluateRequest, &Limits::messages> {
 public:
  using ParsingHandler::ParsingHandler;

  void SetClient(std::string_view identity) override { client_ = identity; }

  absl::StatusOr<WorkSize> PlanParsed() override {
    CURVESUM_ASSIGN_OR_RETURN(const oprf::Key* const key, FindKey());
    // About a millisecond each. Smaller parts would make the proof dearer.
    const size_t part = key->suite().curve() == Curve() ? 1024 : 128;
    auto planned = oprf::PartedEvaluation::Create(*key, request().blinded(), part);
    if (!planned.ok()) return BadField("blinded", planned.status().message());
    evaluation_ = *std::move(planned);
    CURVESUM_RETURN_IF_ERROR(limits().messages.Check(evaluation_->points(), "points"));
    CURVESUM_RETURN_IF_ERROR(server().evaluations.Take(client_, evaluation_->points()));
    return WorkSize{evaluation_->parts(), evaluation_->points(), request().blinded().size()};
  }

  void RunSlice(size_t slice) override { evaluation_->RunPart(slice); }

  absl::StatusOr<std::string> Conclude() override {
    absl::StatusOr<oprf::Evaluation> result = evaluation_->Finish();
    evaluation_.reset();
    FreeRequest();
    if (absl::IsInvalidArgument(result.status()))
      return BadField("blinded", result.status().message());
    if (!result.ok()) return result.status();
    v1::BlindEvaluateResponse response;
    response.set_evaluated(std::move(result->evaluated));
    response.set_proof(std::move(result->proof));
    return response.SerializeAsString();
  }

 private:
  uint64_t MostReplyBytes(uint64_t /*values*/, uint64_t request_bytes) const override {
    return request_bytes;
  }

  absl::StatusOr<const oprf::Key*> FindKey() const {
    const Keys& keys = server().keys;
    if (keys.empty())
      return absl::FailedPreconditionError("the server has no key; start it with --oprf-key");
    if (request().key_id().empty()) {
      if (keys.size() > 1)
        return BadField("key_id", "it is empty, and the server has several keys");
      return &keys.begin()->second;
    }
    const auto found = keys.find(request().key_id());
    if (found == keys.end())
      return absl::NotFoundError(
          "key_id: the server has no such key; GetServerInfo lists those that it has");
    return &found->second;
  }

  std::string client_;
  std::optional<oprf::PartedEvaluation> evaluation_;
};

}  // namespace

std::unique_ptr<Handler> NewEvaluateHandler(const ServerState& server) {
  return std::make_unique<EvaluateHandler>(server);
}

}  // namespace curvesum::service
