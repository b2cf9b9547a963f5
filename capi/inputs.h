// Checks the caller's arguments, and gives them C++ types. `name` is the argument's, for errors.

#ifndef CURVESUM_CAPI_INPUTS_H_
#define CURVESUM_CAPI_INPUTS_H_

#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/suite.h"

namespace curvesum::capi {

using Views = std::span<const std::string_view>;

absl::StatusOr<Suite> SuiteOf(const char* name);
absl::StatusOr<Digest> DigestOf(const curvesum_digest& digest);
absl::StatusOr<std::string_view> ViewOf(curvesum_bytes bytes, std::string_view name);
absl::StatusOr<std::vector<std::string_view>> ViewsOf(curvesum_batch batch, std::string_view name);

// Reads the strings of a batch in order, a few at a time.
class BatchReader {
 public:
  static absl::StatusOr<BatchReader> Of(curvesum_batch batch, std::string_view name);

  bool done() const { return sizes_.empty(); }

  // Up to `most` of them. They last until the next call.
  Views Next(size_t most = 4096);

  // Adds all that are left to a Multiset or a Sketch. `counts` may be null.
  template <typename Set>
  void AddTo(Set& set, const int64_t* counts) {
    // A few are not worth allocating their views for.
    while (counts == nullptr && sizes_.size() > 16) set.AddAll(Next());
    while (!done()) set.Add(NextOne(), counts == nullptr ? 1 : *counts++);
  }

 private:
  BatchReader(const char* data, std::span<const size_t> sizes) : data_(data), sizes_(sizes) {}

  std::string_view NextOne() {
    const std::string_view next(data_, sizes_.front());
    data_ += next.size();
    sizes_ = sizes_.subspan(1);
    return next;
  }

  const char* data_;
  std::span<const size_t> sizes_;
  std::vector<std::string_view> views_;
};

}  // namespace curvesum::capi

#endif  // CURVESUM_CAPI_INPUTS_H_
