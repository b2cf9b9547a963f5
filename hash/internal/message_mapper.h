#ifndef CURVESUM_HASH_INTERNAL_MESSAGE_MAPPER_H_
#define CURVESUM_HASH_INTERNAL_MESSAGE_MAPPER_H_

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "curvesum/curve/internal/point_array.h"
#include "curvesum/field/internal/wipe_stack.h"
#include "curvesum/hash/internal/expander.h"

namespace curvesum::internal {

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

  // The stack to wipe after Map on `count` messages, and any work on as many points but ladders.
  size_t StackBytes(const PreparedCurve& curve, size_t count) const {
    constexpr size_t kFrames = size_t{16} << 10;  // mostly BLAKE3's
    constexpr size_t kTemporaries = 96;
    // Each piece keeps its expanded bytes, a divisor and a partial product.
    const size_t packs = pieces_ * curve.PacksFor(std::min(count, batch_size()));
    const size_t words = curve.spec().words();
    return kFrames + StackBytesOfPacks(kTemporaries, words, curve.lanes()) +
           StackBytesOfPacks(packs, words + 2 * WordsOf(curve.spec().m), curve.lanes());
  }

  // `points` is of this curve and back end.
  void Map(std::span<const std::string_view> messages, PointArray& points) const {
    CURVESUM_CHECK(messages.size() <= batch_size());
    const PreparedCurve& curve = points.curve();
    const size_t words = curve.PacksFor(messages.size()) * curve.lanes() * expander_->words();
    auto* uniform =
        static_cast<uint64_t*>(__builtin_alloca_with_align(words * sizeof(uint64_t), 512));
    expander_->Expand(messages, curve.lanes() == 1 ? Width::kSingle : Width::kLanes, uniform);
    points.AssignMapped(uniform, expander_->words(), pieces_, messages.size());
  }

 private:
  std::shared_ptr<const Expander> expander_;
  size_t pieces_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_MESSAGE_MAPPER_H_
