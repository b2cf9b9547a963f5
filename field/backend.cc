#include "curvesum/field/backend.h"

#include "curvesum/field/internal/dispatch.h"

namespace curvesum {

absl::StatusOr<std::string_view> BackendName() {
  const absl::StatusOr<internal::Backend> backend = internal::ActiveBackend();
  if (!backend.ok()) return backend.status();
  return NameOf(*backend);
}

std::vector<std::string_view> SupportedBackendNames() {
  std::vector<std::string_view> names;
  for (const internal::Backend backend : internal::SupportedBackends()) {
    names.push_back(NameOf(backend));
  }
  return names;
}

}  // namespace curvesum
