#include "curvesum/field/internal/element_words.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "curvesum/field/internal/field.h"

namespace curvesum::internal {
namespace {

const FieldKernels& Kernels(int m) {
  return FieldKernelsFor(ActiveBackendOrDie(), m, Width::kSingle);
}

}  // namespace

absl::Status ElementFromBytes(int m, std::string_view bytes, uint64_t* x) {
  if (absl::Status status = ActiveBackend().status(); !status.ok()) return status;
  const auto refuse = [m](const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat("not an element of GF(2^", m, "): ", why...));
  };
  if (bytes.size() != static_cast<size_t>(BytesOf(m))) {
    return refuse("its length in bytes is ", bytes.size(), ", not ", BytesOf(m));
  }
  const Words value = FromBigEndian(bytes);
  if (!FitsField(value, m)) return refuse("a spare bit is set");
  std::copy_n(value.word, WordsOf(m), x);
  return absl::OkStatus();
}

std::string ElementToBytes(int m, const uint64_t* x) {
  Words value;
  std::copy_n(x, WordsOf(m), value.word);
  std::string bytes(BytesOf(m), '\0');
  ToBigEndian(value, BytesOf(m), bytes.data());
  return bytes;
}

void SquareElement(int m, uint64_t* x) { Kernels(m).square(x, 1, x, 1); }

void SquareRootOfElement(int m, uint64_t* x) {
  Kernels(m).apply_matrix(Field(ActiveBackendOrDie(), m).SquareRootMatrix(Width::kSingle), x, 1);
}

bool TraceOfElement(int m, const uint64_t* x) {
  uint64_t trace = 0;
  Kernels(m).trace(x, &trace, 1);
  return trace != 0;
}

void HalfTraceOfElement(int m, uint64_t* x) {
  Kernels(m).apply_matrix(Field(ActiveBackendOrDie(), m).HalfTraceMatrix(Width::kSingle), x, 1);
}

}  // namespace curvesum::internal
