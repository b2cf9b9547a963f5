#include "curvesum/curve/internal/point_store.h"

#include <algorithm>

namespace curvesum::internal {

PointStore::~PointStore() {
  Wipe(coordinates_.data(), coordinates_.size() * sizeof(uint64_t));
  Wipe(bytes_.data(), bytes_.size());
}

void PointStore::Encode(size_t first, PointArray& points) {
  points.Unpack(&coordinates_[first * point_words()]);
  points.Compress();
  const size_t size = CompressedSize(*spec_);
  for (size_t i = 0; i < points.size(); ++i)
    WriteCompressed(points, i, &bytes_[(first + i) * size]);
}

void PointStore::SetDecoded(size_t first, const PointArray& points, std::string_view packed) {
  points.Unpack(&coordinates_[first * point_words()]);
  std::ranges::copy(packed, &bytes_[first * CompressedSize(*spec_)]);
}

}  // namespace curvesum::internal
