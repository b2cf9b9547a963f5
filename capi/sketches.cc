#include <string>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/capi/arrow.h"
#include "curvesum/capi/errors.h"
#include "curvesum/capi/inputs.h"
#include "curvesum/capi/outputs.h"
#include "curvesum/sketch/sketch.h"

struct curvesum_sketch {
  curvesum::Sketch elements;
  curvesum::capi::Wholeness wholeness = {};
};

namespace curvesum::capi {
namespace {

constexpr size_t kFingerprintBytes = sizeof curvesum_entry::fingerprint;

absl::Status CheckUsable(const curvesum_sketch* sketch) {
  CURVESUM_REQUIRE(sketch);
  return sketch->wholeness.Check();
}

absl::Status CheckCounts(const int64_t* counts, size_t size) {
  constexpr int64_t kBound = int64_t{1} << 60;
  for (size_t i = 0; counts != nullptr && i < size; ++i) {
    if (counts[i] <= -kBound || counts[i] >= kBound)
      return absl::InvalidArgumentError(absl::StrCat("counts[", i, "] is 2^60 or more in size"));
  }
  return absl::OkStatus();
}

}  // namespace

extern "C" {

curvesum_code curvesum_sketch_create(const char* suite, curvesum_bytes domain, size_t capacity,
                                     curvesum_sketch** sketch, curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_ASSIGN_OR_RETURN(const Suite chosen, SuiteOf(suite));
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view bytes, ViewOf(domain, "domain"));
    return NewHandle(Sketch::Create(capacity, chosen, bytes), sketch, "sketch");
  });
}

curvesum_code curvesum_sketch_parse(curvesum_bytes file, curvesum_sketch** sketch,
                                    curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view bytes, ViewOf(file, "file"));
    return NewHandle(Sketch::Parse(bytes), sketch, "sketch");
  });
}

void curvesum_sketch_free(curvesum_sketch* sketch) { delete sketch; }

curvesum_code curvesum_sketch_add(curvesum_sketch* sketch, curvesum_batch elements,
                                  const int64_t* counts, curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(CheckUsable(sketch));
    CURVESUM_RETURN_IF_ERROR(CheckBatch(elements, "elements"));
    CURVESUM_RETURN_IF_ERROR(CheckCounts(counts, elements.count));
    sketch->wholeness.Run([&] { BatchReader(elements).AddTo(sketch->elements, counts); });
    return absl::OkStatus();
  });
}

curvesum_code curvesum_sketch_add_arrow(curvesum_sketch* sketch, ArrowArrayStream* stream,
                                        uint64_t* rows, curvesum_error* error) {
  Producer producer = TakeOver(stream);
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(CheckUsable(sketch));
    CURVESUM_ASSIGN_OR_RETURN(const auto source, OpenSource(std::move(producer)));
    Sketch updated = sketch->elements;
    const auto sink = [&](const input::Batch& batch) {
      updated.AddAll(batch.elements);
      return absl::OkStatus();
    };
    CURVESUM_ASSIGN_OR_RETURN(const input::ReadResult read, source->Read({}, [&] { return sink; }));
    sketch->elements = std::move(updated);
    if (rows != nullptr) *rows = read.elements;
    return absl::OkStatus();
  });
}

curvesum_code curvesum_sketch_merge(curvesum_sketch* sketch, const curvesum_sketch* other,
                                    curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(CheckUsable(sketch));
    CURVESUM_RETURN_IF_ERROR(At("other", CheckUsable(other)));
    Sketch updated = sketch->elements;
    CURVESUM_RETURN_IF_ERROR(updated.Merge(other->elements));
    sketch->elements = std::move(updated);
    return absl::OkStatus();
  });
}

curvesum_code curvesum_sketch_compare(const curvesum_sketch* left, const curvesum_sketch* right,
                                      curvesum_difference* difference, curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(At("left", CheckUsable(left)));
    CURVESUM_RETURN_IF_ERROR(At("right", CheckUsable(right)));
    CURVESUM_REQUIRE(difference);
    CURVESUM_ASSIGN_OR_RETURN(const Sketch::Difference found,
                              left->elements.Compare(right->elements));
    if (!found.complete) {
      return TooDifferent(absl::StrCat("about ", found.estimate,
                                       " elements differ, which is too many for these sketches"));
    }
    auto* const entries = new curvesum_entry[found.entries.size()];
    for (size_t i = 0; i < found.entries.size(); ++i) {
      std::ranges::copy(found.entries[i].fingerprint, entries[i].fingerprint);
      entries[i].count = found.entries[i].count;
    }
    *difference = {entries, found.entries.size()};
    return absl::OkStatus();
  });
}

void curvesum_difference_free(curvesum_difference* difference) {
  if (difference != nullptr) delete[] std::exchange(*difference, {}).entries;
}

curvesum_code curvesum_sketch_fingerprints(const curvesum_sketch* sketch, curvesum_batch elements,
                                           curvesum_batch* fingerprints, curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(CheckUsable(sketch));
    CURVESUM_REQUIRE(fingerprints);
    CURVESUM_ASSIGN_OR_RETURN(const auto views, ViewsOf(elements, "elements"));
    const std::string all = sketch->elements.FingerprintsOf(views);
    *fingerprints = NewBatch(views.size(), [&](size_t i) {
      return std::string_view(all).substr(i * kFingerprintBytes, kFingerprintBytes);
    });
    return absl::OkStatus();
  });
}

curvesum_code curvesum_sketch_digest(const curvesum_sketch* sketch, curvesum_digest* digest,
                                     curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(CheckUsable(sketch));
    CURVESUM_REQUIRE(digest);
    *digest = ToC(sketch->elements.digest());
    return absl::OkStatus();
  });
}

curvesum_code curvesum_sketch_serialize(const curvesum_sketch* sketch, curvesum_bytes* file,
                                        curvesum_error* error) {
  return Guarded(error, [&]() -> absl::Status {
    CURVESUM_RETURN_IF_ERROR(CheckUsable(sketch));
    CURVESUM_REQUIRE(file);
    *file = OwnedBytes(sketch->elements.Serialize()).Release();
    return absl::OkStatus();
  });
}

}  // extern "C"
}  // namespace curvesum::capi
