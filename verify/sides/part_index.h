#ifndef CURVESUM_VERIFY_SIDES_PART_INDEX_H_
#define CURVESUM_VERIFY_SIDES_PART_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <set>
#include <span>

#include "curvesum/base/bucket_store.h"
#include "curvesum/hash/fingerprint.h"

namespace curvesum::verify {

// A cheap stand-in for the digest, which shows whether two passes saw the same elements.
struct Checksum {
  uint64_t elements = 0;
  uint64_t sum = 0;

  static Checksum Of(std::span<const Fingerprint> fingerprints);
  void Add(const Checksum& other) {
    elements += other.elements;
    sum += other.sum;
  }
  friend bool operator==(const Checksum&, const Checksum&) = default;
};

// Remembers four bytes of each element's fingerprint by the part of the source that it lies in, so
// that fetching a few rows need not hash all the others again. Beyond a megabyte it is kept in a
// temporary file.
class PartIndex {
 public:
  struct Selection {
    std::set<uint64_t> parts;
    Checksum checksum;  // Of all their elements.
  };

  // Any thread may call it. Elements that lie in no part, or a full disk, make the index useless.
  void Add(std::optional<uint64_t> part, std::span<const Fingerprint> fingerprints);

  // The parts that may hold any of `wanted`. None if the whole source has to be read.
  std::optional<Selection> Select(std::span<const Fingerprint> wanted) const;

 private:
  std::mutex mutex_;
  std::optional<BucketStore> store_ = BucketStore(1, size_t{1} << 20);
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_PART_INDEX_H_
