// For this project's front ends. It is not part of the public interface.

#ifndef CURVESUM_HASH_MULTISET_SUM_H_
#define CURVESUM_HASH_MULTISET_SUM_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/curve/internal/curves.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/hash/suite.h"

namespace curvesum {
namespace internal {
struct MultisetSettings;
}  // namespace internal

// The running sum of a multiset: one point, and no scratch space. Elements reach it through a
// MultisetWorkspace. Const methods may run concurrently.
//
// A sum is secret if it was created with constant_time, or once a secret sum or workspace has been
// merged into it. Operations on a secret sum take constant time and wipe their working memory.
class MultisetSum {
 public:
  // An empty sum. Fails on a domain that is too long, or a bad CURVESUM_BACKEND.
  static absl::StatusOr<MultisetSum> Create(Suite suite, const MultisetOptions& options = {});

  MultisetSum(const MultisetSum&) = default;
  MultisetSum& operator=(const MultisetSum&) = default;
  ~MultisetSum();

  Suite suite() const;
  const std::string& domain() const;
  // Whether its elements have fingerprints, as in the gls254 suites.
  bool has_fingerprints() const;

  // A sum with the same suite and options, and no elements. It allocates nothing.
  MultisetSum Empty() const;

  // Adds or removes all the elements of `other`, which may be *this, by one addition of points.
  // Fails if it is of another suite or domain, and then changes nothing.
  absl::Status Merge(const MultisetSum& other);
  absl::Status Subtract(const MultisetSum& other);

  // The same for a digest. It does not record its domain, so only the suite is checked.
  absl::Status Merge(const Digest& other);
  absl::Status Subtract(const Digest& other);

  Digest digest() const;

 private:
  friend class MultisetWorkspace;
  explicit MultisetSum(std::shared_ptr<const internal::MultisetSettings> settings);

  absl::Status Combine(const MultisetSum& other, bool subtract);
  absl::Status Combine(const Digest& other, bool subtract);
  void AddPoint(const internal::AffinePoint& point, bool subtract);

  std::shared_ptr<const internal::MultisetSettings> settings_;
  internal::AffinePoint total_;  // canonical, and in the subgroup
  bool secret_;
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_MULTISET_SUM_H_
