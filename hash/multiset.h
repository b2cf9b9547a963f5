#ifndef CURVESUM_HASH_MULTISET_H_
#define CURVESUM_HASH_MULTISET_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/suite.h"

namespace curvesum {

struct MultisetOptions {
  // Up to 200 bytes that set this use apart. Digests made with different domains are unrelated,
  // and merging them is not detected.
  std::string domain = {};
  // Makes the time and the memory accesses independent of the elements' bytes, though not of their
  // lengths or multiplicities, and wipes its working memory. It costs about a tenth more.
  bool constant_time = false;
};

// A running digest of byte strings with multiplicities. The order of updates never matters.
//
// Removing an absent element is not an error: it leaves a negative multiplicity. Const methods may
// run concurrently; to update in parallel, give each thread a Multiset and merge their digests.
// A moved-from Multiset may only be assigned to or destroyed.
//
// A call that throws std::bad_alloc changes nothing, except that AddAll may have added some of its
// first elements.
class Multiset {
 public:
  // An empty multiset. Fails on a domain that is too long, or a bad CURVESUM_BACKEND.
  static absl::StatusOr<Multiset> Create(Suite suite, const MultisetOptions& options = {});

  Multiset(const Multiset& other);
  Multiset& operator=(const Multiset& other);
  Multiset(Multiset&& other) noexcept;
  Multiset& operator=(Multiset&& other) noexcept;
  ~Multiset();

  // Updates are buffered, so a plain loop runs near the speed of AddAll. No call keeps a reference
  // to its elements. Every multiplicity is allowed, and totals never wrap.
  void Add(std::string_view element, int64_t multiplicity = 1);
  void Remove(std::string_view element, int64_t multiplicity = 1);
  void AddAll(std::span<const std::string_view> elements);

  // Adds or removes all the elements behind `other`. Fails if it is of another suite, and then
  // changes nothing.
  absl::Status Merge(const Digest& other);
  absl::Status Subtract(const Digest& other);

  // The digest so far. Updates may continue afterwards.
  Digest digest() const;

 private:
  struct State;
  explicit Multiset(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_MULTISET_H_
