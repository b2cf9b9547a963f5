// Inversion in GF(2^M). In all of these the inverse of zero is zero. The first call for a field
// builds its tables; docs/inversion.md says how to retune them for a CPU. All but InvertVartime
// wipe their working memory.

#ifndef CURVESUM_INVERT_INVERT_H_
#define CURVESUM_INVERT_INVERT_H_

#include <span>
#include <type_traits>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/field/element.h"
#include "curvesum/invert/internal/element_words.h"

namespace curvesum {

// Constant-time.
template <int M>
FieldElement<M> Invert(FieldElement<M> x) {
  internal::InvertElement(M, internal::ElementAccess::WordsAt(&x));
  return x;
}

// For public values only: it looks up in tables, so its time and cache use depend on x.
template <int M>
FieldElement<M> InvertVartime(FieldElement<M> x) {
  constexpr int kField = internal::FieldIndex(M);
  auto& words = internal::ElementAccess::StorageOf(x);
  words = internal::CallInRegisters<M>(internal::InverseVartime, words, kField);
  return x;
}

// InvertVartime behind a fresh random factor, so that the look-ups say nothing about x, not even
// whether it is zero. Fails if the OS gives no random bytes.
template <int M>
absl::StatusOr<FieldElement<M>> InvertBlinded(FieldElement<M> x) {
  const absl::Status status =
      internal::InvertElementBlinded(M, internal::ElementAccess::WordsAt(&x));
  if (!status.ok()) return status;
  return x;
}

// Inverts each element in place, in constant time and for about three products each. A zero spoils
// no other element. Call it as InvertBatch<233>(elements).
template <int M>
void InvertBatch(std::span<FieldElement<M>> elements) {
  if (elements.empty()) return;
  uint64_t* words = internal::ElementAccess::WordsAt(elements.data());
  internal::InvertElements(M, words, words, elements.size());
}

// The same, from `in` to `out`. Fails, and changes nothing, if their sizes differ or if they
// overlap without being the same.
template <int M>
absl::Status InvertBatch(std::type_identity_t<std::span<const FieldElement<M>>> in,
                         std::span<FieldElement<M>> out) {
  absl::Status status =
      internal::CheckBatch(std::as_bytes(in), std::as_bytes(out), sizeof(FieldElement<M>));
  if (status.ok() && !in.empty()) {
    internal::InvertElements(M, internal::ElementAccess::WordsAt(in.data()),
                             internal::ElementAccess::WordsAt(out.data()), in.size());
  }
  return status;
}

}  // namespace curvesum

#endif  // CURVESUM_INVERT_INVERT_H_
