#include <malloc.h>

#include <cstdio>
#include <string>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "curvesum/base/working_directory.h"
#include "curvesum/service/log.h"
#include "curvesum/service/options.h"
#include "curvesum/service/server.h"

namespace curvesum::service {
namespace {

// glibc would otherwise keep freed requests in up to eight arenas for each core. It should keep a
// few, since fresh pages cost as much as hashing them.
void BoundTheAllocator() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 4);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

absl::Status Main(std::span<const char* const> argv) {
  if (argv.empty()) return absl::InvalidArgumentError("no program name");
  if (absl::Status status = ReturnToUserDirectory(argv[0]); !status.ok()) return status;
  const auto parsed = ParseOptions(argv);
  if (!parsed.ok()) return parsed.status();
  if (const auto* text = std::get_if<std::string>(&*parsed)) {
    std::fputs(text->c_str(), stdout);
    return absl::OkStatus();
  }
  absl::InitializeLog();
  // Protobuf would log each request that has bad UTF-8.
  absl::SetStderrThreshold(absl::LogSeverity::kFatal);
  BoundTheAllocator();
  return Serve(std::get<Options>(*parsed));
}

}  // namespace
}  // namespace curvesum::service

int main(int argc, char** argv) {
  const absl::Status status = curvesum::service::Main({argv, argv + argc});
  if (status.ok()) return 0;
  curvesum::service::Log(status.message());
  return 2;
}
