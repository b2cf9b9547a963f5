#include "curvesum/hash/curve_hasher.h"

#include <algorithm>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/point_bytes.h"
#include "curvesum/hash/internal/message_mapper.h"
#include "curvesum/hash/internal/suite_access.h"

namespace curvesum {

using internal::AffinePoint;
using internal::CurveAccess;
using internal::CurveSpec;
using internal::PointArray;
using internal::Timing;
using internal::Width;

PointBatch::PointBatch(Curve curve, size_t size)
    : curve_(curve),
      coordinates_(size * 2 * CurveAccess::SpecOf(curve).words()),
      bytes_(size * CompressedSize(CurveAccess::SpecOf(curve)), '\0'),
      sizes_(size) {}

Point PointBatch::operator[](size_t i) const {
  CURVESUM_CHECK(i < size());
  const size_t words = CurveAccess::SpecOf(curve_).words();
  AffinePoint point;
  std::copy_n(&coordinates_[2 * i * words], words, point.x.word);
  std::copy_n(&coordinates_[(2 * i + 1) * words], words, point.y.word);
  return CurveAccess::PointOf(curve_, point);
}

std::string_view PointBatch::bytes(size_t i) const {
  CURVESUM_CHECK(i < size());
  return {&bytes_[i * CompressedSize(CurveAccess::SpecOf(curve_))], sizes_[i]};
}

// hash_to_curve or encode_to_curve.
class CurveHasher::Mapper {
 public:
  Mapper(Suite suite, internal::Backend backend, std::string_view dst, size_t pieces)
      : curve_(suite.curve()),
        backend_(backend),
        mapper_(spec(), internal::SuiteAccess::HashOf(suite), backend, dst, pieces) {}

  Point One(std::string_view message) const {
    PointArray points = ArrayOf(Width::kSingle);
    Map({&message, 1}, points);
    return CurveAccess::PointOf(curve_, points.Get(0));
  }

  PointBatch Many(std::span<const std::string_view> messages) const {
    PointBatch batch(curve_, messages.size());
    const size_t stride = CompressedSize(spec());
    PointArray points = ArrayOf(messages.size() <= 2 ? Width::kSingle : Width::kLanes);
    for (size_t first = 0; first < messages.size(); first += mapper_.batch_size()) {
      Map(messages.subspan(first, std::min(messages.size() - first, mapper_.batch_size())), points);
      points.Unpack(&batch.coordinates_[first * 2 * spec().words()]);
      points.Compress();
      for (size_t i = 0; i < points.size(); ++i) {
        batch.sizes_[first + i] =
            static_cast<uint8_t>(WriteCompressed(points, i, &batch.bytes_[(first + i) * stride]));
      }
    }
    return batch;
  }

 private:
  const CurveSpec& spec() const { return CurveAccess::SpecOf(curve_); }

  PointArray ArrayOf(Width width) const {
    return {internal::PreparedCurve::For(spec(), backend_, width), Timing::kConstant};
  }

  void Map(std::span<const std::string_view> messages, PointArray& points) const {
    mapper_.Map(messages, points);
    points.MultiplyByCofactor();
    points.Canonicalize();
  }

  Curve curve_;
  internal::Backend backend_;
  internal::MessageMapper mapper_;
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
