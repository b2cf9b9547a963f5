#ifndef CURVESUM_CURVE_INTERNAL_POINT_STORE_H_
#define CURVESUM_CURVE_INTERNAL_POINT_STORE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/point_bytes.h"
#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {

// The contents of a PointBatch: each point's canonical coordinates, and its encoding. It wipes
// them.
class PointStore {
 public:
  PointStore(const CurveSpec& spec, size_t size)
      : spec_(&spec),
        size_(size),
        coordinates_(size * point_words()),
        bytes_(size * CompressedSize(spec)) {}
  PointStore(const PointStore&) = delete;
  PointStore& operator=(const PointStore&) = delete;
  ~PointStore();

  const CurveSpec& spec() const { return *spec_; }
  size_t size() const { return size_; }
  // The words of x and then of y, for the points from i on.
  const uint64_t* coordinates(size_t i) const { return coordinates_.data() + i * point_words(); }
  std::string_view packed() const { return {bytes_.data(), bytes_.size()}; }

  // These set the points from `first` on. The first requires canonical ones, and uses them up.
  void Encode(size_t first, PointArray& points);
  void SetDecoded(size_t first, const PointArray& points, std::string_view packed);

 private:
  size_t point_words() const { return 2 * static_cast<size_t>(spec_->words()); }

  const CurveSpec* spec_;
  size_t size_;
  std::vector<uint64_t, RawAllocator<uint64_t, alignof(std::max_align_t)>> coordinates_;
  std::vector<char, RawAllocator<char, alignof(std::max_align_t)>> bytes_;
};

// Lanes pay for themselves from a few points on.
constexpr Width WidthFor(size_t points) { return points <= 2 ? Width::kSingle : Width::kLanes; }

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_POINT_STORE_H_
