#include "curvesum/hash/curve_hasher.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/point_bytes.h"
#include "curvesum/field/internal/wipe_stack.h"
#include "curvesum/hash/internal/message_mapper.h"
#include "curvesum/hash/internal/suite_access.h"

namespace curvesum {

using internal::AffinePoint;
using internal::CurveAccess;
using internal::CurveSpec;
using internal::PointArray;
using internal::PreparedCurve;
using internal::Timing;
using internal::Width;
using internal::WipingStack;

struct PointBatch::Points {
  Points(Curve curve, size_t size)
      : curve(curve),
        words(CurveAccess::SpecOf(curve).words()),
        stride(CompressedSize(CurveAccess::SpecOf(curve))),
        coordinates(size * 2 * words),
        bytes(size * stride),
        sizes(size) {}
  Points(const Points&) = delete;
  Points& operator=(const Points&) = delete;
  ~Points() {
    internal::Wipe(coordinates.data(), coordinates.size() * sizeof(uint64_t));
    internal::Wipe(bytes.data(), bytes.size());
  }

  Curve curve;
  size_t words;   // of a coordinate
  size_t stride;  // of the encodings
  internal::WordBuffer coordinates;
  std::vector<char, internal::CacheLineAllocator<char>> bytes;
  std::vector<uint8_t> sizes;
};

PointBatch::PointBatch(std::shared_ptr<const Points> points) : points_(std::move(points)) {}

size_t PointBatch::size() const { return points_ == nullptr ? 0 : points_->sizes.size(); }

Point PointBatch::operator[](size_t i) const {
  CURVESUM_CHECK(i < size());
  const size_t words = points_->words;
  AffinePoint point;
  std::copy_n(&points_->coordinates[2 * i * words], words, point.x.word);
  std::copy_n(&points_->coordinates[(2 * i + 1) * words], words, point.y.word);
  return CurveAccess::PointOf(points_->curve, point);
}

std::string_view PointBatch::bytes(size_t i) const {
  CURVESUM_CHECK(i < size());
  return {&points_->bytes[i * points_->stride], points_->sizes[i]};
}

// hash_to_curve or encode_to_curve.
class CurveHasher::Mapper {
 public:
  Mapper(Suite suite, internal::Backend backend, std::string_view dst, size_t pieces)
      : curve_(suite.curve()),
        backend_(backend),
        mapper_(spec(), internal::SuiteAccess::HashOf(suite), backend, dst, pieces) {}

  Point One(std::string_view message) const {
    const PreparedCurve& curve = PreparedCurve::For(spec(), backend_, Width::kSingle);
    return WipingStack(mapper_.StackBytes(curve, 1), [&] {
      PointArray points(curve, Timing::kConstant);
      Map({&message, 1}, points);
      return CurveAccess::PointOf(curve_, points.Get(0));
    });
  }

  PointBatch Many(std::span<const std::string_view> messages) const {
    const PreparedCurve& curve =
        PreparedCurve::For(spec(), backend_, messages.size() <= 2 ? Width::kSingle : Width::kLanes);
    auto batch = std::make_shared<PointBatch::Points>(curve_, messages.size());
    WipingStack(mapper_.StackBytes(curve, messages.size()), [&] { Fill(curve, messages, *batch); });
    return PointBatch(std::move(batch));
  }

 private:
  const CurveSpec& spec() const { return CurveAccess::SpecOf(curve_); }

  void Fill(const PreparedCurve& curve, std::span<const std::string_view> messages,
            PointBatch::Points& batch) const {
    PointArray points(curve, Timing::kConstant);
    for (size_t first = 0; first < messages.size(); first += mapper_.batch_size()) {
      Map(messages.subspan(first, std::min(messages.size() - first, mapper_.batch_size())), points);
      points.Unpack(&batch.coordinates[first * 2 * batch.words]);
      points.Compress();
      for (size_t i = 0; i < points.size(); ++i) {
        batch.sizes[first + i] = static_cast<uint8_t>(
            WriteCompressed(points, i, &batch.bytes[(first + i) * batch.stride]));
      }
    }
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
