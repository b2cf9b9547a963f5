// For this project's front ends. It is not part of the public interface.

#ifndef CURVESUM_HASH_MULTISET_WORKSPACE_H_
#define CURVESUM_HASH_MULTISET_WORKSPACE_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "curvesum/hash/fingerprint.h"
#include "curvesum/hash/multiset_sum.h"

namespace curvesum {

// One thread's batch buffers, which gather elements for a MultisetSum. A moved-from workspace may
// only be assigned to or destroyed.
class MultisetWorkspace {
 public:
  // Takes the suite and options of `like`, and none of its elements. The buffers are allocated when
  // elements arrive.
  explicit MultisetWorkspace(const MultisetSum& like);

  MultisetWorkspace(MultisetWorkspace&& other) noexcept;
  MultisetWorkspace& operator=(MultisetWorkspace&& other) noexcept;
  ~MultisetWorkspace();

  // These are as in Multiset.
  void Add(std::string_view element, int64_t multiplicity = 1);
  void Remove(std::string_view element, int64_t multiplicity = 1);
  void AddAll(std::span<const std::string_view> elements);

  // These three require a sum that has_fingerprints() and is not secret. The first two write one
  // fingerprint for each element, and only the second adds the elements.
  void FindFingerprints(std::span<const std::string_view> elements, Fingerprint* out);
  void AddAll(std::span<const std::string_view> elements, Fingerprint* out);
  // Adds the elements that have these fingerprints.
  void AddAll(std::span<const CountedFingerprint> elements);

  // Adds everything gathered since the last call to `sum`, and leaves the workspace empty with its
  // buffers kept. It costs as much as a few hundred elements, or nothing if the workspace is empty.
  // Requires a sum of the same suite and domain.
  void MoveInto(MultisetSum& sum);

 private:
  class Buffers;
  Buffers& buffers();

  std::shared_ptr<const internal::MultisetSettings> settings_;
  std::unique_ptr<Buffers> buffers_;  // null until the first element
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_MULTISET_WORKSPACE_H_
