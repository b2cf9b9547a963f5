#ifndef CURVESUM_HASH_CURVE_HASHER_H_
#define CURVESUM_HASH_CURVE_HASHER_H_

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/curve/point.h"
#include "curvesum/hash/suite.h"

namespace curvesum {

// The points of a batch of messages, in order, with their encodings already made. Copies share
// them, and the last to go wipes them.
class PointBatch {
 public:
  size_t size() const;
  // These require i < size().
  Point operator[](size_t i) const;
  // The same as (*this)[i].Encode(), at no cost. It lasts as long as the batch.
  std::string_view bytes(size_t i) const;

 private:
  friend class CurveHasher;
  struct Points;
  explicit PointBatch(std::shared_ptr<const Points> points);

  std::shared_ptr<const Points> points_;
};

// Hashes messages to points of a suite's curve, in a time that depends on their lengths but not on
// their bytes, and wipes its working memory. It is immutable, so threads may share it, and cheap to
// copy.
class CurveHasher {
 public:
  // `dst`, the domain separation tag, should name the application and the suite. Fails unless it
  // has 1 to 255 bytes, if it begins with "CURVESUM-", or on a bad CURVESUM_BACKEND.
  static absl::StatusOr<CurveHasher> Create(Suite suite, std::string_view dst);

  // A random oracle to the group.
  Point HashToCurve(std::string_view message) const;
  PointBatch HashToCurveBatch(std::span<const std::string_view> messages) const;

  // Faster, but not uniform: it reaches only part of the group.
  Point EncodeToCurve(std::string_view message) const;
  PointBatch EncodeToCurveBatch(std::span<const std::string_view> messages) const;

 private:
  class Mapper;
  CurveHasher(std::shared_ptr<const Mapper> hash, std::shared_ptr<const Mapper> encode);

  std::shared_ptr<const Mapper> hash_;
  std::shared_ptr<const Mapper> encode_;
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_CURVE_HASHER_H_
