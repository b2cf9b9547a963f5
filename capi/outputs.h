// Results that the caller comes to own.

#ifndef CURVESUM_CAPI_OUTPUTS_H_
#define CURVESUM_CAPI_OUTPUTS_H_

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum.h"
#include "curvesum/hash/digest.h"

namespace curvesum::capi {

// A copy of some bytes, which is freed unless it is handed over. A call with two outputs makes both
// before it writes either.
class OwnedBytes {
 public:
  explicit OwnedBytes(std::string_view bytes);
  OwnedBytes(const OwnedBytes&) = delete;
  OwnedBytes& operator=(const OwnedBytes&) = delete;
  ~OwnedBytes() { curvesum_bytes_free(&bytes_); }

  curvesum_bytes Release() { return std::exchange(bytes_, {}); }

 private:
  curvesum_bytes bytes_;
};

// A batch with a copy of string_at(0) to string_at(count - 1). One block holds sizes and data.
template <typename StringAt>
curvesum_batch NewBatch(size_t count, StringAt string_at) {
  size_t total = count * sizeof(size_t);
  for (size_t i = 0; i < count; ++i) total += std::string_view(string_at(i)).size();
  auto* const sizes = static_cast<size_t*>(::operator new(total));
  char* out = reinterpret_cast<char*>(sizes + count);
  for (size_t i = 0; i < count; ++i) {
    const std::string_view text = string_at(i);
    sizes[i] = text.size();
    out = std::ranges::copy(text, out).out;
  }
  return {sizes + count, sizes, count};
}

// Gives the caller a handle whose first member is the value, if there is one.
template <typename Value, typename Handle>
absl::Status NewHandle(absl::StatusOr<Value> value, Handle** out, std::string_view name) {
  if (out == nullptr) return absl::InvalidArgumentError(absl::StrCat(name, " is NULL"));
  if (!value.ok()) return value.status();
  *out = new Handle{*std::move(value)};
  return absl::OkStatus();
}

curvesum_digest ToC(const Digest& digest);

}  // namespace curvesum::capi

#endif  // CURVESUM_CAPI_OUTPUTS_H_
