#include <algorithm>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/random_scalars.h"
#include "curvesum/field/internal/wipe_stack.h"
#include "curvesum/oprf/internal/protocol.h"
#include "curvesum/oprf/oprf.h"

namespace curvesum::oprf {

using internal::CurveAccess;
using internal::OprfProtocol;

struct Blinded::State {
  std::shared_ptr<const OprfProtocol> protocol;
  Point public_key;
  internal::Transcripts inputs;
  std::vector<Scalar> unblinders;
  PointBatch points;
};

namespace {

// Fresh blinds and their inverses. Both have the size of the batch.
absl::Status DrawBlinds(Curve curve, std::span<Scalar> blinds, std::span<Scalar> inverses) {
  const internal::ScalarRing& ring = internal::ScalarRing::For(CurveAccess::SpecOf(curve));
  return internal::WipingStack(internal::kScalarStackBytes, [&] {
    const auto to_scalar = [&](const internal::ScalarWords& k) {
      return CurveAccess::ScalarOf(curve, k);
    };
    internal::SecretVector<internal::ScalarWords> words(blinds.size());
    CURVESUM_RETURN_IF_ERROR(DrawScalars(ring, words));
    std::ranges::transform(words, blinds.begin(), to_scalar);
    ring.InvertAll(words);
    std::ranges::transform(words, inverses.begin(), to_scalar);
    return absl::OkStatus();
  });
}

}  // namespace

absl::StatusOr<Client> Client::Plain(Suite suite) {
  CURVESUM_ASSIGN_OR_RETURN(auto protocol, OprfProtocol::Create(suite, /*verifiable=*/false));
  return Client(std::move(protocol), Point());
}

absl::StatusOr<Client> Client::Verifying(Suite suite, std::string_view public_key) {
  CURVESUM_ASSIGN_OR_RETURN(auto protocol, OprfProtocol::Create(suite, /*verifiable=*/true));
  if (const size_t size = internal::PointBytes(suite); public_key.size() != size) {
    return absl::InvalidArgumentError(absl::StrCat("the public key has ", public_key.size(),
                                                   " bytes, and one of ", suite.name(), " has ",
                                                   size));
  }
  const absl::StatusOr<PointBatch> point = internal::DecodeElements(suite, public_key);
  if (!point.ok()) return At("the public key", point.status());
  return Client(std::move(protocol), (*point)[0]);
}

absl::StatusOr<Blinded> Client::Blind(std::span<const std::string_view> inputs) const {
  CURVESUM_RETURN_IF_ERROR(protocol_->CheckCount(inputs.size()));
  CURVESUM_RETURN_IF_ERROR(OprfProtocol::CheckInputs(inputs));
  std::vector<Scalar> blinds(inputs.size());
  std::vector<Scalar> unblinders(inputs.size());
  CURVESUM_RETURN_IF_ERROR(DrawBlinds(protocol_->suite().curve(), blinds, unblinders));
  CURVESUM_ASSIGN_OR_RETURN(const PointBatch points,
                            MultiplyBatch(protocol_->HashToGroup(inputs), blinds));
  internal::Transcripts copies;
  for (const std::string_view input : inputs) copies.Add(input).End();
  return Blinded(std::make_shared<Blinded::State>(
      Blinded::State{protocol_, public_key_, std::move(copies), std::move(unblinders),
                     internal::Published(points)}));
}

size_t Blinded::size() const { return state_->points.size(); }

std::string_view Blinded::points() const { return state_->points.packed(); }

absl::StatusOr<std::vector<std::string>> Blinded::Finalize(std::string_view evaluated,
                                                           std::string_view proof) const {
  const OprfProtocol& protocol = *state_->protocol;
  if (evaluated.size() != points().size()) {
    return absl::InvalidArgumentError(absl::StrCat("the evaluated points have ", evaluated.size(),
                                                   " bytes, and the blinded ones had ",
                                                   points().size()));
  }
  // The other mode hashes in another way, so its outputs would be nobody's.
  if (proof.empty() == protocol.verifiable()) {
    return absl::InvalidArgumentError(protocol.verifiable()
                                          ? "there is no proof, so the key is not a verifiable one"
                                          : "there is a proof, so the key is a verifiable one, and "
                                            "the client needs its public key");
  }
  CURVESUM_ASSIGN_OR_RETURN(const PointBatch answers,
                            internal::DecodeElements(protocol.suite(), evaluated));
  if (protocol.verifiable())
    CURVESUM_RETURN_IF_ERROR(protocol.Verify(state_->public_key, state_->points, answers, proof));
  CURVESUM_ASSIGN_OR_RETURN(const PointBatch keyed, MultiplyBatch(answers, state_->unblinders));
  std::vector<std::string> outputs;
  outputs.reserve(size());
  protocol.AppendOutputs(state_->inputs.Views(), keyed, outputs);
  return outputs;
}

}  // namespace curvesum::oprf
