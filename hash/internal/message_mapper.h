#ifndef CURVESUM_HASH_INTERNAL_MESSAGE_MAPPER_H_
#define CURVESUM_HASH_INTERNAL_MESSAGE_MAPPER_H_

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "curvesum/curve/internal/point_array.h"
#include "curvesum/field/internal/scratch.h"
#include "curvesum/hash/internal/expander.h"

namespace curvesum::internal {

// Holds the expanded bytes of a batch. Those of one message need no allocation.
using ExpandedBytes = Scratch<2 * kMaxWords>;

// Takes messages to points: hash_to_field, the map, and the sum if there are two pieces. That
// leaves only the cofactor to be cleared. Immutable, and constant-time in the bytes of the
// messages.
class MessageMapper {
 public:
  // `pieces` is 1 for encode_to_curve and 2 for hash_to_curve. The tag is as for Expander.
  MessageMapper(const CurveSpec& curve, HashFunction hash, Backend backend, std::string_view tag,
                size_t pieces)
      : expander_(Expander::Create(hash, backend, tag, pieces * curve.bytes())), pieces_(pieces) {}

  // The most messages that Map takes.
  size_t batch_size() const { return kMaxBatch / pieces_; }

  // The 64-bit words of one message's expanded bytes.
  size_t words() const { return expander_->words(); }

  // The stack to wipe after Map, and after any work on the points other than ladders.
  static size_t StackBytes(const PreparedCurve& curve) {
    constexpr size_t kExpanderFrames = size_t{16} << 10;
    return std::max(kExpanderFrames, PointArrayStackBytes(curve));
  }

  // The same after MapOne, for a message of that size. Only on gls254 is the wiping a noticeable
  // part of the time.
  size_t StackBytesOfOne(const PreparedCurve& curve, size_t size) const {
    constexpr size_t kOnGls254 = 6000;
    return curve.spec().quadratic() && expander_->HasSmallFrames(size) ? kOnGls254
                                                                       : StackBytes(curve);
  }

  // The first step of Map. Afterwards word w of message i is at
  // expanded.data()[PackedOffset(i, words(), lanes) + w * lanes], with the lanes of `curve`.
  void Expand(std::span<const std::string_view> messages, const PreparedCurve& curve,
              ExpandedBytes& expanded) const {
    CURVESUM_CHECK(messages.size() <= batch_size());
    uint64_t* uniform = expanded.Reserve(curve.PacksFor(messages.size()) * curve.lanes() * words());
    expander_->Expand(messages, curve.width(), uniform);
  }

  // `points` is of this curve and back end.
  void Map(std::span<const std::string_view> messages, ExpandedBytes& expanded,
           PointArray& points) const {
    Expand(messages, points.curve(), expanded);
    points.AssignMapped(expanded.data(), words(), pieces_, messages.size());
  }

  // One message, all the way to the subgroup. `curve` has Width::kSingle.
  MappedPoint MapOne(std::string_view message, const PreparedCurve& curve) const {
    uint64_t uniform[2 * kMaxWords];
    expander_->Expand({&message, 1}, Width::kSingle, uniform);
    MappedPoint point;
    curve.kernels().map_one(curve.constants(), uniform, words(), pieces_, point);
    return point;
  }

 private:
  std::shared_ptr<const Expander> expander_;
  size_t pieces_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_MESSAGE_MAPPER_H_
