#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/proto/curvesum.pb.h"
#include "curvesum/service/handler_of.h"
#include "curvesum/service/request_fields.h"

namespace curvesum::service {
namespace {

class HashToCurveHandler final : public HandlerOf<v1::HashToCurveRequest, &Limits::messages> {
 public:
  using HandlerOf::HandlerOf;

  absl::StatusOr<Work> Plan() override {
    Suite suite;
    CURVESUM_ASSIGN_OR_RETURN(suite, ReadSuite(request().suite()));
    hasher_ = CurveHasher::Create(suite, request().dst());
    if (!hasher_.ok()) return BadField("dst", hasher_.status().message());
    CURVESUM_ASSIGN_OR_RETURN(
        messages_, ElementSlices::Of(request().messages(), "messages", ElementsPerSlice(suite, 3)));
    if (absl::Status status = limits().messages.Check(messages_.count(), "messages"); !status.ok())
      return status;
    pieces_.resize(messages_.slices());
    return Work{messages_.slices(), messages_.count(), messages_.bytes(),
                messages_.count() * (2 + kMostPointBytes)};
  }

  // Serialized messages merge by concatenation, so each slice writes its own `points` fields. That
  // saves an allocation for each point, which would cost a third as much as hashing it.
  void RunSlice(size_t slice) override {
    const std::vector<std::string_view> views = messages_.Views(slice);
    const PointBatch points = request().nonuniform() ? hasher_->EncodeToCurveBatch(views)
                                                     : hasher_->HashToCurveBatch(views);
    std::string& out = pieces_[slice];
    out.resize(points.size() * (2 + kMostPointBytes));
    char* next = out.data();
    for (size_t i = 0; i < points.size(); ++i) {
      const std::string_view point = points.bytes(i);
      *next++ = kPointsTag;
      *next++ = static_cast<char>(point.size());
      next = std::ranges::copy(point, next).out;
    }
    out.resize(next - out.data());
  }

  absl::StatusOr<std::string> Conclude() override {
    FreeRequest();
    return absl::StrJoin(std::exchange(pieces_, {}), "");
  }

 private:
  // Short enough for a length of one byte.
  static constexpr size_t kMostPointBytes = 73;
  static constexpr char kPointsTag = v1::HashToCurveResponse::kPointsFieldNumber << 3 | 2;

  absl::StatusOr<CurveHasher> hasher_;
  ElementSlices messages_;
  std::vector<std::string> pieces_;
};

}  // namespace

std::unique_ptr<Handler> NewHashToCurveHandler(const Limits& limits) {
  return std::make_unique<HashToCurveHandler>(limits);
}

}  // namespace curvesum::service
