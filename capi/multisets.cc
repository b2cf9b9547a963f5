
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/capi/arrow.h"
#include "curvesum/capi/errors.h"
#include "curvesum/capi/inputs.h"
#include "curvesum/capi/outputs.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/verify/manifest/digest.h"

struct curvesum_multiset {
  curvesum::Multiset elements;
  curvesum::MultisetSum empty;  // An update that can fail halfway goes to a copy of it first.
  curvesum::capi::Wholeness wholeness = {};
};

namespace curvesum::capi {
namespace {

absl::Status CheckUsable(const curvesum_multiset* set) {
  CURVESUM_REQUIRE(set);
  return set->wholeness.Check();
}

absl::Status Combine(curvesum_multiset* set, const curvesum_digest* digests, size_t count,
                     absl::Status (Multiset::*combine)(const Digest&)) {
  CURVESUM_RETURN_IF_ERROR(CheckUsable(set));
  if (count == 0) return absl::OkStatus();
  CURVESUM_REQUIRE(digests);
  MultisetSum total = set->empty;
  for (size_t i = 0; i < count; ++i) {
    const absl::StatusOr<Digest> digest = DigestOf(digests[i]);
    const absl::Status status = digest.ok() ? total.Merge(*digest) : digest.status();
    if (!status.ok()) return At(absl::StrCat("digests[", i, "]"), status);
  }
  return (set->elements.*combine)(total.digest());
}

}  // namespace

extern "C" {

curvesum_code curvesum_multiset_create(const char* suite, curvesum_bytes domain, bool constant_time,
                                       curvesum_multiset** set, curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_REQUIRE(set);
    CURVESUM_ASSIGN_OR_RETURN(const Suite chosen, SuiteOf(suite));
    MultisetOptions options = {.constant_time = constant_time};
    CURVESUM_ASSIGN_OR_RETURN(options.domain, ViewOf(domain, "domain"));
    CURVESUM_ASSIGN_OR_RETURN(Multiset elements, Multiset::Create(chosen, options));
    CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty, MultisetSum::Create(chosen, options));
    *set = new curvesum_multiset{std::move(elements), empty};
    return absl::OkStatus();
  });
}

void curvesum_multiset_free(curvesum_multiset* set) { delete set; }

curvesum_code curvesum_multiset_add(curvesum_multiset* set, curvesum_batch elements,
                                    const int64_t* counts, curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(CheckUsable(set));
    CURVESUM_RETURN_IF_ERROR(CheckBatch(elements, "elements"));
    set->wholeness.Run([&] { BatchReader(elements).AddTo(set->elements, counts); });
    return absl::OkStatus();
  });
}

curvesum_code curvesum_multiset_add_arrow(curvesum_multiset* set, ArrowArrayStream* stream,
                                          int threads, uint64_t* rows, curvesum_error* error) {
  Producer producer = TakeOver(stream);
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(CheckUsable(set));
    if (threads < 1) return absl::InvalidArgumentError("threads must be at least 1");
    CURVESUM_ASSIGN_OR_RETURN(const auto source, OpenSource(std::move(producer)));
    CURVESUM_ASSIGN_OR_RETURN(const verify::DigestResult result,
                              verify::DigestSource(*source, set->empty, {.threads = threads}));
    CURVESUM_RETURN_IF_ERROR(set->elements.Merge(result.total.sum.digest()));
    if (rows != nullptr) *rows = result.total.elements;
    return absl::OkStatus();
  });
}

curvesum_code curvesum_multiset_merge(curvesum_multiset* set, const curvesum_digest* digests,
                                      size_t count, curvesum_error* error) {
  return Guarded(error, [&] { return Combine(set, digests, count, &Multiset::Merge); });
}

curvesum_code curvesum_multiset_subtract(curvesum_multiset* set, const curvesum_digest* digests,
                                         size_t count, curvesum_error* error) {
  return Guarded(error, [&] { return Combine(set, digests, count, &Multiset::Subtract); });
}

curvesum_code curvesum_multiset_digest(const curvesum_multiset* set, curvesum_digest* digest,
                                       curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(CheckUsable(set));
    CURVESUM_REQUIRE(digest);
    *digest = ToC(set->elements.digest());
    return absl::OkStatus();
  });
}

}  // extern "C"
}  // namespace curvesum::capi
