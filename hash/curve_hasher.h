#ifndef CURVESUM_HASH_CURVE_HASHER_H_
#define CURVESUM_HASH_CURVE_HASHER_H_

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/curve/point.h"
#include "curvesum/curve/point_batch.h"
#include "curvesum/hash/suite.h"

namespace curvesum {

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
  friend struct internal::SuiteAccess;
  class Mapper;
  // Requires a tag of a legal length, which may be a reserved one.
  static absl::StatusOr<CurveHasher> WithAnyTag(Suite suite, std::string_view dst);
  CurveHasher(std::shared_ptr<const Mapper> hash, std::shared_ptr<const Mapper> encode);

  std::shared_ptr<const Mapper> hash_;
  std::shared_ptr<const Mapper> encode_;
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_CURVE_HASHER_H_
