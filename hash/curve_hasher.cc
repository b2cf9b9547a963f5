#include "curvesum/hash/curve_hasher.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/point_store.h"
#include "curvesum/field/internal/wipe_stack.h"
#include "curvesum/hash/internal/message_mapper.h"
#include "curvesum/hash/internal/suite_access.h"

namespace curvesum {

using internal::CurveAccess;
using internal::CurveSpec;
using internal::ExpandedBytes;
using internal::MessageMapper;
using internal::PointArray;
using internal::PreparedCurve;
using internal::Timing;
using internal::Width;
using internal::WipingStack;

// hash_to_curve or encode_to_curve.
class CurveHasher::Mapper {
 public:
  Mapper(Suite suite, internal::Backend backend, std::string_view dst, size_t pieces)
      : curve_(suite.curve()),
        backend_(backend),
        mapper_(spec(), internal::SuiteAccess::HashOf(suite), backend, dst, pieces) {}

  Point One(std::string_view message) const {
    const PreparedCurve& curve = PreparedCurve::For(spec(), backend_, Width::kSingle);
    return WipingStack(mapper_.StackBytesOfOne(curve, message.size()), [&] {
      return CurveAccess::MappedPointOf(curve_, mapper_.MapOne(message, curve));
    });
  }

  PointBatch Many(std::span<const std::string_view> messages) const {
    const PreparedCurve& curve =
        PreparedCurve::For(spec(), backend_, internal::WidthFor(messages.size()));
    auto batch = std::make_shared<internal::PointStore>(spec(), messages.size());
    WipingStack(MessageMapper::StackBytes(curve), [&] { Fill(curve, messages, *batch); });
    return CurveAccess::BatchOf(std::move(batch));
  }

 private:
  const CurveSpec& spec() const { return CurveAccess::SpecOf(curve_); }

  void Fill(const PreparedCurve& curve, std::span<const std::string_view> messages,
            internal::PointStore& batch) const {
    ExpandedBytes expanded(/*secret=*/true);
    PointArray points(curve, Timing::kConstant);
    for (size_t first = 0; first < messages.size(); first += mapper_.batch_size()) {
      mapper_.Map(messages.subspan(first, std::min(messages.size() - first, mapper_.batch_size())),
                  expanded, points);
      points.MultiplyByCofactor();
      points.Canonicalize();
      batch.Encode(first, points);
    }
  }

  Curve curve_;
  internal::Backend backend_;
  MessageMapper mapper_;
};

absl::StatusOr<CurveHasher> CurveHasher::Create(Suite suite, std::string_view dst) {
  if (dst.empty() || dst.size() > internal::kMaxTagBytes) {
    return absl::InvalidArgumentError(absl::StrCat("the domain separation tag has ", dst.size(),
                                                   " bytes, and needs 1 to ",
                                                   internal::kMaxTagBytes));
  }
  if (dst.starts_with("CURVESUM-")) {
    return absl::InvalidArgumentError(
        "domain separation tags that begin with \"CURVESUM-\" are reserved");
  }
  return WithAnyTag(suite, dst);
}

absl::StatusOr<CurveHasher> CurveHasher::WithAnyTag(Suite suite, std::string_view dst) {
  const absl::StatusOr<internal::Backend> backend = internal::ActiveBackend();
  if (!backend.ok()) return backend.status();
  return CurveHasher(std::make_shared<Mapper>(suite, *backend, dst, 2),
                     std::make_shared<Mapper>(suite, *backend, dst, 1));
}

CurveHasher::CurveHasher(std::shared_ptr<const Mapper> hash, std::shared_ptr<const Mapper> encode)
    : hash_(std::move(hash)), encode_(std::move(encode)) {}

Point CurveHasher::HashToCurve(std::string_view message) const { return hash_->One(message); }

PointBatch CurveHasher::HashToCurveBatch(std::span<const std::string_view> messages) const {
  return hash_->Many(messages);
}

Point CurveHasher::EncodeToCurve(std::string_view message) const { return encode_->One(message); }

PointBatch CurveHasher::EncodeToCurveBatch(std::span<const std::string_view> messages) const {
  return encode_->Many(messages);
}

}  // namespace curvesum
