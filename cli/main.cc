#include <malloc.h>

#include <csignal>
#include <new>
#include <span>
#include <string_view>
#include <variant>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/working_directory.h"
#include "curvesum/cli/arguments/arguments.h"
#include "curvesum/cli/arguments/requests.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/console.h"
#include "curvesum/cli/standard_input.h"
#include "curvesum/field/backend.h"

namespace curvesum::cli {
namespace {

// Left to itself, glibc learns to keep the large buffers of long lines in each thread's arena, and
// the memory in use would grow with the number of threads.
void ReturnLargeBuffersToTheSystem() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 2 << 20);
#endif
}

Exit Main(std::span<const char* const> argv) {
  if (argv.empty()) return Exit::kError;
  ReserveStandardDescriptors();
  // Beyond `ulimit -f` a write then fails like any other, and what it began is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  std::set_new_handler(ExitOutOfMemory);
  ReturnLargeBuffersToTheSystem();
  if (const absl::Status status = ReturnToUserDirectory(argv[0]); !status.ok()) {
    return Report(status);
  }
  const absl::StatusOr<Request> request = ParseArguments(argv.subspan(1));
  if (!request.ok()) return Report(request.status());
  if (!std::holds_alternative<TextRequest>(*request)) {
    const absl::StatusOr<std::string_view> backend = BackendName();
    if (!backend.ok()) return Report(backend.status());
  }
  const Exit exit = std::visit([](const auto& chosen) { return Report(Run(chosen)); }, *request);
  return exit == Exit::kOk ? Report(CloseOutput()) : exit;
}

}  // namespace
}  // namespace curvesum::cli

int main(int argc, char** argv) {
  try {
    return static_cast<int>(curvesum::cli::Main({argv, argv + argc}));
  } catch (const std::bad_alloc&) {  // From memory that does not come by `new`.
    curvesum::cli::ExitOutOfMemory();
  }
}
