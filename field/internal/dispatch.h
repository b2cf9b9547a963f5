// Picks a back end at run time, and finds its kernels.
//
// A kernel is code that is compiled once per back end, with that instruction set enabled. It is
// reached only through a table of functions, and all else is compiled for the baseline CPU.

#ifndef CURVESUM_FIELD_INTERNAL_DISPATCH_H_
#define CURVESUM_FIELD_INTERNAL_DISPATCH_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/field/internal/backend_list.h"
#include "curvesum/field/internal/check.h"
#include "curvesum/field/internal/kernels.h"

namespace curvesum::internal {

std::string_view NameOf(Backend backend);

// The back end that `backend` emulates, or else itself.
Backend SourceOf(Backend backend);

// The back ends that are linked in and that this CPU and OS can run, slowest first.
std::vector<Backend> SupportedBackends();

// Fails if `name` is not that of a supported back end.
absl::StatusOr<Backend> BackendFromName(std::string_view name);

// The back end in use, as BackendName() describes it.
absl::StatusOr<Backend> ActiveBackend();
Backend ActiveBackendOrDie();
// Its number, or -1 until one of those has chosen it. It is for code that can afford no call.
extern std::atomic<int> active_backend;

// Who made a CPU, as far as that changes which code is fastest.
enum class Vendor : uint8_t { kOther, kIntel };
Vendor VendorOfThisCpu();

// False for a field that this build leaves out of the back end, as some test builds do.
bool HasField(Backend backend, int m);

// Requires HasField(backend, m).
const FieldKernels& FieldKernelsFor(Backend backend, int m, Width width);

// For each field, the active back end's `multiply_one`. Until the first call it is a function that
// finds that one, since even a rare call beside it would make callers keep operands in memory.
using MultiplyOne = decltype(FieldKernels::multiply_one);
extern std::array<std::atomic<MultiplyOne>, kFieldCount> active_multiply_one;

// Makes a supported back end the active one while it lives, for tests and benchmarks. Objects keep
// the back end that they were created with.
class ScopedBackend {
 public:
  explicit ScopedBackend(Backend backend);
  ScopedBackend(const ScopedBackend&) = delete;
  ScopedBackend& operator=(const ScopedBackend&) = delete;
  ~ScopedBackend();

 private:
  int previous_;
};

}  // namespace curvesum::internal

#define CURVESUM_DECLARE_TABLE(backend, Type, table) \
  namespace backend {                                \
  extern const Type table __attribute__((weak));     \
  }
#define CURVESUM_TABLE_ADDRESS(backend, table) &backend::table,

// Defines `const Type* Function(Backend)`, which finds the `table` that a kernel source exports.
// The references are weak, so the result is null for a back end that is not linked in.
#define CURVESUM_DEFINE_TABLE_FINDER(Function, Type, table)        \
  CURVESUM_FOR_EACH_BACKEND(CURVESUM_DECLARE_TABLE, Type, table)   \
  static const Type* Function(Backend backend) {                   \
    static const Type* const kTables[] = {                         \
        CURVESUM_FOR_EACH_BACKEND(CURVESUM_TABLE_ADDRESS, table)}; \
    return kTables[static_cast<int>(backend)];                     \
  }

#endif  // CURVESUM_FIELD_INTERNAL_DISPATCH_H_
