#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/proto/curvesum.pb.h"
#include "curvesum/service/handlers/parsing_handler.h"
#include "curvesum/service/handlers/request_fields.h"

namespace curvesum::service {
namespace {

class HashToCurveHandler final : public ParsingHandler<v1::HashToCurveRequest, &Limits::messages> {
 public:
  using ParsingHandler::ParsingHandler;

  absl::StatusOr<WorkSize> PlanParsed() override {
    Suite suite;
    CURVESUM_ASSIGN_OR_RETURN(suite, ReadSuite(request().suite()));
    hasher_ = CurveHasher::Create(suite, request().dst());
    if (!hasher_.ok()) return BadField("dst", hasher_.status().message());
    CURVESUM_ASSIGN_OR_RETURN(
        messages_, ElementSlices::Of(elements(v1::HashToCurveRequest::kMessagesFieldNumber),
                                     "messages", ElementsPerSlice(suite, 3)));
    if (absl::Status status = limits().messages.Check(messages_.count(), "messages"); !status.ok())
      return status;
    point_bytes_ = Point::Generator(suite.curve()).Encode().size();
    pieces_.resize(request().packed_reply() ? 1 : messages_.slices());
    if (request().packed_reply() && messages_.count() > 0) {
      pieces_[0] = PackedPrefix();
      pieces_[0].resize(pieces_[0].size() + messages_.count() * point_bytes_);
    }
    return WorkSize{messages_.slices(), messages_.count(), messages_.bytes(),
                    IsSlight(suite, messages_.count())};
  }

  // Each slice writes its own piece of the serialized response. That saves an allocation for each
  // point, which would cost a third as much as hashing it.
  void RunSlice(size_t slice) override {
    const std::span<const std::string_view> views = messages_.Views(slice);
    const PointBatch points = request().nonuniform() ? hasher_->EncodeToCurveBatch(views)
                                                     : hasher_->HashToCurveBatch(views);
    if (request().packed_reply()) {
      const size_t to_the_end = (messages_.count() - messages_.FirstOf(slice)) * point_bytes_;
      points.packed().copy(&pieces_[0][pieces_[0].size() - to_the_end], to_the_end);
      return;
    }
    std::string& out = pieces_[slice];
    out.resize(views.size() * (2 + point_bytes_));
    char* next = out.data();
    for (size_t i = 0; i < views.size(); ++i) {
      const std::string_view point = points.bytes(i);
      *next++ = Response::kPointsFieldNumber << 3 | kDelimited;
      *next++ = static_cast<char>(point.size());
      next = std::ranges::copy(point, next).out;
    }
    out.resize(next - out.data());
  }

  absl::StatusOr<std::string> Conclude() override {
    FreeRequest();
    std::vector<std::string> pieces = std::exchange(pieces_, {});
    return pieces.size() == 1 ? std::move(pieces[0]) : absl::StrJoin(pieces, "");
  }

 private:
  using Response = v1::HashToCurveResponse;

  // Short enough for a length of one byte.
  static constexpr size_t kMostPointBytes = 73;

  uint64_t MostReplyBytes(uint64_t values, uint64_t /*request_bytes*/) const override {
    return values * (2 + kMostPointBytes);
  }

  std::string PackedPrefix() const {
    uint8_t prefix[11] = {Response::kPackedPointsFieldNumber << 3 | kDelimited};
    return {prefix, google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(
                        messages_.count() * point_bytes_, prefix + 1)};
  }

  absl::StatusOr<CurveHasher> hasher_;
  ElementSlices messages_;
  size_t point_bytes_ = 0;
  std::vector<std::string> pieces_;
};

}  // namespace

std::unique_ptr<Handler> NewHashToCurveHandler(const ServerState& server) {
  return std::make_unique<HashToCurveHandler>(server);
}

}  // namespace curvesum::service
