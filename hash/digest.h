#ifndef CURVESUM_HASH_DIGEST_H_
#define CURVESUM_HASH_DIGEST_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "curvesum/hash/suite.h"

namespace curvesum {

// The digest of a multiset: a suite and a valid point of its curve. It records neither the domain
// nor how the input was cut into elements.
class Digest {
 public:
  // Reads "<suite>:<hex>", ignoring ASCII letter case and surrounding white space.
  static absl::StatusOr<Digest> Parse(std::string_view text);

  // The inverse of bytes().
  static absl::StatusOr<Digest> FromBytes(Suite suite, std::string_view bytes);

  // "<suite>:<hex>", in lower case.
  std::string ToString() const;

  Suite suite() const { return suite_; }

  // The point alone: 32 bytes in the default suite.
  const std::string& bytes() const { return bytes_; }

  friend bool operator==(const Digest&, const Digest&) = default;

  template <typename Sink>
  friend void AbslStringify(Sink& sink, const Digest& digest) {
    sink.Append(digest.ToString());
  }

 private:
  friend class MultisetSum;
  Digest(Suite suite, std::string bytes) : suite_(suite), bytes_(std::move(bytes)) {}

  Suite suite_;
  std::string bytes_;
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_DIGEST_H_
