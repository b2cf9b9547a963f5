#include "curvesum/invert/plans/plan_key.h"

#include "absl/strings/str_cat.h"

namespace curvesum::internal {

std::string Describe(const PlanKey& key) {
  return absl::StrCat(NameOf(key.backend), ", GF(2^", key.m, "), ", NameOf(key.use));
}

absl::Status CheckField(int m) {
  if (FieldIndex(m) >= 0) return absl::OkStatus();
  std::string message = absl::StrCat("there is no field of degree ", m, "; the degrees are");
  for (const FieldSpec& field : kFields) absl::StrAppend(&message, " ", field.m);
  return absl::InvalidArgumentError(message);
}

std::array<Backend, 3> LendersOfDefaults(Backend backend) {
  if (backend == Backend::avx2_pclmul) return {backend, Backend::avx2, Backend::portable};
  if (backend == Backend::neon) return {backend, Backend::pclmul, Backend::portable};
  return {backend, Backend::portable, Backend::portable};
}

}  // namespace curvesum::internal
