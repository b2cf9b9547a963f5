#include "curvesum/field/internal/dispatch.h"

#if defined(__aarch64__)
#include <sys/auxv.h>
#endif

#include <atomic>
#include <cstdlib>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "curvesum/field/internal/kernels.h"

namespace curvesum::internal {

CURVESUM_DEFINE_TABLE_FINDER(FindFieldKernels, PerField<FieldKernels>, kFieldKernels)

namespace {

// The compiler's run-time library counts an AVX feature only if the OS saves its registers.
#if defined(__x86_64__)
#define CURVESUM_CPU_HAS(feature) (__builtin_cpu_init(), __builtin_cpu_supports(#feature) != 0)
#else
#define CURVESUM_CPU_HAS(feature) false
#endif

bool RunsAnywhere() { return true; }
bool HasPmull() {
#if defined(__aarch64__)
  return (getauxval(AT_HWCAP) & HWCAP_PMULL) != 0;
#else
  return false;
#endif
}

struct BackendRow {
  std::string_view name;
  Backend source;
  bool (*runs_here)();
};

// In the order of the enumeration. bazel/kernels.bzl defines each CURVESUM_CPU_RUNS_NAME, as
// CURVESUM_CPU_HAS of every feature that the back end is compiled with.
constexpr BackendRow kBackends[kBackendCount] = {
    {"pclmul-simde", Backend::pclmul, RunsAnywhere},
    {"avx2-simde", Backend::avx2, RunsAnywhere},
    {"avx512-simde", Backend::avx512, RunsAnywhere},
    {"portable", Backend::portable, RunsAnywhere},
    {"neon", Backend::neon, HasPmull},
    {"pclmul", Backend::pclmul, [] { return CURVESUM_CPU_RUNS_PCLMUL; }},
    {"avx2-pclmul", Backend::avx2_pclmul, [] { return CURVESUM_CPU_RUNS_AVX2_PCLMUL; }},
    {"avx2", Backend::avx2, [] { return CURVESUM_CPU_RUNS_AVX2; }},
    {"avx512", Backend::avx512, [] { return CURVESUM_CPU_RUNS_AVX512; }},
};

const BackendRow& RowOf(Backend backend) { return kBackends[static_cast<int>(backend)]; }

constexpr int kUnchosen = -1;

absl::StatusOr<Backend> ChooseBackend() {
  const char* name = std::getenv("CURVESUM_BACKEND");
  const std::vector<Backend> supported = SupportedBackends();
  if (supported.empty())
    return absl::FailedPreconditionError("this program was built only for another kind of CPU");
  if (name == nullptr || *name == '\0') return supported.back();
  absl::StatusOr<Backend> backend = BackendFromName(name);
  if (backend.ok()) return backend;
  return absl::FailedPreconditionError(
      absl::StrCat("CURVESUM_BACKEND: ", backend.status().message()));
}

}  // namespace

std::string_view NameOf(Backend backend) { return RowOf(backend).name; }

Backend SourceOf(Backend backend) { return RowOf(backend).source; }

Vendor VendorOfThisCpu() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_is("intel")) return Vendor::kIntel;
#endif
  return Vendor::kOther;
}

std::vector<Backend> SupportedBackends() {
  std::vector<Backend> supported;
  for (int i = 0; i < kBackendCount; ++i) {
    const auto backend = static_cast<Backend>(i);
    if (FindFieldKernels(backend) != nullptr && RowOf(backend).runs_here()) {
      supported.push_back(backend);
    }
  }
  return supported;
}

absl::StatusOr<Backend> BackendFromName(std::string_view name) {
  std::string choices;
  for (const Backend backend : SupportedBackends()) {
    if (NameOf(backend) == name) return backend;
    absl::StrAppend(&choices, choices.empty() ? "" : ", ", NameOf(backend));
  }
  bool known = false;
  for (const BackendRow& row : kBackends) known |= NameOf(row.source) == name;
  return absl::InvalidArgumentError(absl::StrCat(known ? "unsupported" : "unknown", " back end \"",
                                                 absl::CHexEscape(name.substr(0, 64)),
                                                 "\"; this machine can run ", choices));
}

constinit std::atomic<int> active_backend = kUnchosen;

absl::StatusOr<Backend> ActiveBackend() {
  const int chosen = active_backend.load(std::memory_order_relaxed);
  if (chosen != kUnchosen) return static_cast<Backend>(chosen);
  absl::StatusOr<Backend> backend = ChooseBackend();
  if (backend.ok()) active_backend.store(static_cast<int>(*backend), std::memory_order_relaxed);
  return backend;
}

Backend ActiveBackendOrDie() {
  const int chosen = active_backend.load(std::memory_order_relaxed);
  if (chosen != kUnchosen) return static_cast<Backend>(chosen);
  const absl::StatusOr<Backend> backend = ActiveBackend();
  if (!backend.ok()) Die(std::string(backend.status().message()).c_str());
  return *backend;
}

namespace {

template <size_t kIndex, typename... Arguments>
CURVESUM_RETURNS_VECTORS LowWords FindAndMultiply(Arguments... arguments) {
  const MultiplyOne found =
      FieldKernelsFor(ActiveBackendOrDie(), kFields[kIndex].m, Width::kSingle).multiply_one;
  active_multiply_one[kIndex].store(found, std::memory_order_relaxed);
  return found(arguments...);
}

template <size_t... kIndex>
constexpr decltype(active_multiply_one) Finders(std::index_sequence<kIndex...> /*fields*/) {
  return {static_cast<MultiplyOne>(FindAndMultiply<kIndex>)...};
}

void ForgetMultiplyOne() {
  const auto finders = Finders(std::make_index_sequence<kFieldCount>());
  for (size_t i = 0; i < finders.size(); ++i) active_multiply_one[i] = finders[i].load();
}

}  // namespace

constinit decltype(active_multiply_one) active_multiply_one =
    Finders(std::make_index_sequence<kFieldCount>());

ScopedBackend::ScopedBackend(Backend backend)
    : previous_(active_backend.exchange(static_cast<int>(backend))) {
  ForgetMultiplyOne();
}

ScopedBackend::~ScopedBackend() {
  active_backend.store(previous_);
  ForgetMultiplyOne();
}

bool HasField(Backend backend, int m) {
  const PerField<FieldKernels>* kernels = FindFieldKernels(backend);
  return kernels != nullptr && FieldIndex(m) >= 0 &&
         kernels->For(m, Width::kSingle).multiply != nullptr;
}

const FieldKernels& FieldKernelsFor(Backend backend, int m, Width width) {
  CURVESUM_CHECK(HasField(backend, m));
  return FindFieldKernels(backend)->For(m, width);
}

}  // namespace curvesum::internal
