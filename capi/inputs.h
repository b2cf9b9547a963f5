// Checks the caller's arguments, and gives them C++ types. `name` is the argument's, for errors.

#ifndef CURVESUM_CAPI_INPUTS_H_
#define CURVESUM_CAPI_INPUTS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

[[gnu::cold]] absl::Status BadArgument(std::string_view name, std::string_view fault);
inline constexpr std::string_view kTooLarge = " is larger than any memory";

// These are inline, since adding one element costs little more than a few calls.
inline absl::Status CheckBytes(const void* data, size_t size, std::string_view name) {
  if (size > 0 && data == nullptr) return BadArgument(name, ".data is NULL");
  return size > PTRDIFF_MAX ? BadArgument(name, kTooLarge) : absl::OkStatus();
}

inline absl::Status CheckBatch(const curvesum_batch& batch, std::string_view name) {
  if (batch.count > 0 && batch.sizes == nullptr) return BadArgument(name, ".sizes is NULL");
  if (batch.count > PTRDIFF_MAX / sizeof(size_t)) return BadArgument(name, kTooLarge);
  size_t total = 0;
  for (const size_t size : std::span(batch.sizes, batch.count)) {
    if (__builtin_add_overflow(total, size, &total)) return BadArgument(name, kTooLarge);
  }
  return CheckBytes(batch.data, total, name);
}

// Reads the strings of a batch that CheckBatch has passed, in order.
class BatchReader {
 public:
  explicit BatchReader(const curvesum_batch& batch)
      : data_(batch.data == nullptr ? "" : static_cast<const char*>(batch.data)),
        sizes_(batch.sizes, batch.count) {}

  bool done() const { return sizes_.empty(); }

  // Replaces `views` by the next `most` of them, or by as many as are left.
  Views Next(size_t most, std::vector<std::string_view>& views) {
    views.resize(std::min(most, sizes_.size()));
    for (std::string_view& view : views) view = NextOne();
    return views;
  }

  // Adds all that are left to a Multiset or a Sketch. `counts` may be null.
  template <typename Set>
  [[gnu::always_inline]] void AddTo(Set& set, const int64_t* counts) {
    if (counts == nullptr && sizes_.size() > 16) {  // Fewer are not worth allocating their views.
      for (std::vector<std::string_view> views; !done();) set.AddAll(Next(4096, views));
    }
    while (!done()) set.Add(NextOne(), counts == nullptr ? 1 : *counts++);
  }

 private:
  std::string_view NextOne() {
    const std::string_view next(data_, sizes_.front());
    data_ += next.size();
    sizes_ = sizes_.subspan(1);
    return next;
  }

  const char* data_;
  std::span<const size_t> sizes_;
};

}  // namespace curvesum::capi

#endif  // CURVESUM_CAPI_INPUTS_H_
