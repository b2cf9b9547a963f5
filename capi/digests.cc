#include "curvesum/base/status.h"
#include "curvesum/capi/errors.h"
#include "curvesum/capi/inputs.h"
#include "curvesum/capi/outputs.h"

namespace curvesum::capi {
extern "C" {

curvesum_code curvesum_digest_parse(const char* text, curvesum_digest* digest,
                                    curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_REQUIRE(text);
    CURVESUM_REQUIRE(digest);
    CURVESUM_ASSIGN_OR_RETURN(const Digest parsed, Digest::Parse(text));
    *digest = ToC(parsed);
    return absl::OkStatus();
  });
}

curvesum_code curvesum_digest_to_bytes(const curvesum_digest* digest, curvesum_bytes* bytes,
                                       curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_REQUIRE(digest);
    CURVESUM_REQUIRE(bytes);
    CURVESUM_ASSIGN_OR_RETURN(const Digest parsed, DigestOf(*digest));
    *bytes = OwnedBytes(parsed.bytes()).Release();
    return absl::OkStatus();
  });
}

curvesum_code curvesum_digest_from_bytes(const char* suite, curvesum_bytes bytes,
                                         curvesum_digest* digest, curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_REQUIRE(digest);
    CURVESUM_ASSIGN_OR_RETURN(const Suite chosen, SuiteOf(suite));
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view point, ViewOf(bytes, "bytes"));
    CURVESUM_ASSIGN_OR_RETURN(const Digest parsed, Digest::FromBytes(chosen, point));
    *digest = ToC(parsed);
    return absl::OkStatus();
  });
}

}  // extern "C"
}  // namespace curvesum::capi
