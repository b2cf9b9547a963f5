#ifndef CURVESUM_FIELD_INTERNAL_SECRETS_H_
#define CURVESUM_FIELD_INTERNAL_SECRETS_H_

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {

template <class T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

inline std::string_view ViewOf(const SecretVector<char>& bytes) {
  return {bytes.data(), bytes.size()};
}

// Fills `bytes` from the operating system's generator.
absl::Status GetRandomBytes(std::span<char> bytes);

// These two do nothing, unless the timing check has put its own in their place. The first marks
// fresh secrets, and the second something that was computed from secrets and may be known.
void MarkSecret(const void* bytes, size_t size);
void MarkPublic(const void* bytes, size_t size);

template <class T>
T MadePublic(T value) {
  MarkPublic(&value, sizeof value);
  return value;
}

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_SECRETS_H_
