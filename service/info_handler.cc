#include <memory>

#include "curvesum/bazel/version.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/suite.h"
#include "curvesum/proto/curvesum.pb.h"
#include "curvesum/service/handler_of.h"

namespace curvesum::service {
namespace {

class InfoHandler final : public HandlerOf<v1::GetServerInfoRequest, &Limits::digests> {
 public:
  using HandlerOf::HandlerOf;

  absl::StatusOr<Work> Plan() override { return Work{}; }
  void RunSlice(size_t /*slice*/) override {}

  absl::StatusOr<std::string> Conclude() override {
    v1::GetServerInfoResponse info;
    info.set_version(kVersion);
    info.set_backend(BackendName().value());
    for (const Suite suite : Suite::All()) {
      v1::GetServerInfoResponse::Suite& row = *info.add_suites();
      row.set_name(suite.name());
      row.set_security_bits(suite.security_bits());
    }
    v1::GetServerInfoResponse::Limits& out = *info.mutable_limits();
    out.set_max_request_bytes(limits().request_bytes.value);
    out.set_max_messages(limits().messages.value);
    out.set_max_elements(limits().elements.value);
    out.set_max_multiplicity_bits(limits().multiplicity_bits.value);
    out.set_max_digests(limits().digests.value);
    return info.SerializeAsString();
  }
};

}  // namespace

std::unique_ptr<Handler> NewInfoHandler(const Limits& limits) {
  return std::make_unique<InfoHandler>(limits);
}

}  // namespace curvesum::service
