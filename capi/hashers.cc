#include "curvesum/base/status.h"
#include "curvesum/capi/errors.h"
#include "curvesum/capi/inputs.h"
#include "curvesum/capi/outputs.h"
#include "curvesum/hash/curve_hasher.h"

struct curvesum_hasher {
  curvesum::CurveHasher hasher;
};

namespace curvesum::capi {
namespace {

absl::Status MapAll(const curvesum_hasher* hasher, PointBatch (CurveHasher::*map)(Views) const,
                    curvesum_batch messages, curvesum_batch* points) {
  CURVESUM_REQUIRE(hasher);
  CURVESUM_REQUIRE(points);
  CURVESUM_ASSIGN_OR_RETURN(const auto views, ViewsOf(messages, "messages"));
  const PointBatch mapped = (hasher->hasher.*map)(views);
  *points = NewBatch(mapped.size(), [&](size_t i) { return mapped.bytes(i); });
  return absl::OkStatus();
}

}  // namespace

extern "C" {

curvesum_code curvesum_hasher_create(const char* suite, curvesum_bytes tag,
                                     curvesum_hasher** hasher, curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_ASSIGN_OR_RETURN(const Suite chosen, SuiteOf(suite));
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view bytes, ViewOf(tag, "tag"));
    return NewHandle(CurveHasher::Create(chosen, bytes), hasher, "hasher");
  });
}

void curvesum_hasher_free(curvesum_hasher* hasher) { delete hasher; }

curvesum_code curvesum_hash_to_curve(const curvesum_hasher* hasher, curvesum_batch messages,
                                     curvesum_batch* points, curvesum_error* error) {
  return Guarded(error,
                 [&] { return MapAll(hasher, &CurveHasher::HashToCurveBatch, messages, points); });
}

curvesum_code curvesum_encode_to_curve(const curvesum_hasher* hasher, curvesum_batch messages,
                                       curvesum_batch* points, curvesum_error* error) {
  return Guarded(
      error, [&] { return MapAll(hasher, &CurveHasher::EncodeToCurveBatch, messages, points); });
}

}  // extern "C"
}  // namespace curvesum::capi
