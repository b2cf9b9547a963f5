#ifndef CURVESUM_SKETCH_SKETCH_H_
#define CURVESUM_SKETCH_SKETCH_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/suite.h"

namespace curvesum {

// A digest, with enough beside it to say which elements two multisets do not share. Its size
// depends on how many those may be, and not on the size of the multisets.
//
// It is not constant-time, and it reveals the fingerprints of a small multiset: see
// docs/security.md. Const methods may run concurrently. A moved-from sketch may only be assigned to
// or destroyed, and so may one whose Add or AddAll ran out of memory.
class Sketch {
 public:
  struct Entry {
    std::string fingerprint;  // As FingerprintOf gives it.
    int64_t count;            // How many more times this sketch has the element than the other.

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  struct Difference {
    // Whether `entries` add up to the difference of the two digests, which proves that they are
    // all. If not, the sketches are too small, and there are no entries.
    bool complete = false;
    std::vector<Entry> entries = {};  // By fingerprint.
    uint64_t estimate = 0;            // Of the number of entries. It is exact if they are complete.
  };

  // An empty sketch, which at least 999 times in 1,000 finds `capacity` elements that were added,
  // removed or replaced. It takes 170 to 340 bytes for each. Fails unless the capacity is from 1 to
  // a million and the suite is on gls254. The domain is as in MultisetOptions.
  static absl::StatusOr<Sketch> Create(size_t capacity, Suite suite = Suite(),
                                       std::string_view domain = {});
  // Reads what Serialize or `curvesum sketch` wrote. Fails on any damage.
  static absl::StatusOr<Sketch> Parse(std::string_view bytes);

  Sketch(const Sketch& other);
  Sketch& operator=(const Sketch& other);
  Sketch(Sketch&& other) noexcept;
  Sketch& operator=(Sketch&& other) noexcept;
  ~Sketch();

  // A negative multiplicity removes. Totals, and their differences from those of a sketch to
  // compare with, must stay below 2^60 in size. AddAll is faster.
  void Add(std::string_view element, int64_t multiplicity = 1);
  void AddAll(std::span<const std::string_view> elements);

  // Adds all the elements of `other`, and keeps the smaller capacity. Fails, and changes nothing,
  // on another suite or domain. If only `other` records how its source was read, that is kept.
  absl::Status Merge(const Sketch& other);

  // Fails on another suite or domain, or if a sketch does not agree with its own digest.
  absl::StatusOr<Difference> Compare(const Sketch& other) const;

  // The 32 bytes by which a Difference names `element`.
  std::string FingerprintOf(std::string_view element) const;
  // Those of many, end to end. It is far faster.
  std::string FingerprintsOf(std::span<const std::string_view> elements) const;
  // That of a Multiset with the same elements.
  Digest digest() const;
  // Equal multisets give equal bytes.
  std::string Serialize() const;

 private:
  struct State;

  explicit Sketch(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace curvesum

#endif  // CURVESUM_SKETCH_SKETCH_H_
