// Starts the server, and stops it on a signal.

#include <malloc.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <string>
#include <thread>

#include "absl/log/initialize.h"
#include "absl/strings/str_cat.h"
#include "curvesum/bazel/text.h"
#include "curvesum/bazel/working_directory.h"
#include "curvesum/field/backend.h"
#include "curvesum/service/credentials.h"
#include "curvesum/service/hash_service.h"
#include "curvesum/service/options.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/server_builder.h"

namespace curvesum::service {
namespace {

constexpr const char* kServiceName = "curvesum.v1.CurveHashService";

void Log(std::string_view message) {
  std::fprintf(stderr, "curvesum-server: %s\n", Printable(message).c_str());
}

// glibc would otherwise keep freed requests in up to eight arenas for each core.
void BoundTheAllocator() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 4);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

void SetTransportLimits(const Limits& limits, grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(static_cast<int>(limits.request_bytes.value));
  // Requests that are still arriving are not yet in the queue, so gRPC bounds them itself.
  grpc::ResourceQuota quota;
  constexpr uint64_t kForConnections = uint64_t{64} << 20;
  quota.Resize(limits.queued_bytes.value + limits.request_bytes.value + kForConnections);
  builder.SetResourceQuota(quota);
  // A small compressed request could unpack to any size before the limit applies.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  // Finds dead clients, whose streams would hold their places for two hours.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, 1 << 20);
}

absl::Status Serve(Options options) {
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGTERM);
  sigaddset(&stop_signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);

  const absl::StatusOr<std::string_view> backend = BackendName();
  if (!backend.ok()) return backend.status();
  const auto credentials = LoadCredentials(options.tls);
  if (!credentials.ok()) return credentials.status();

  Resources resources(options.limits, options.threads);
  if (options.metrics) {
    absl::Status status = options.metrics->CheckAvailable();
    if (status.ok())
      status = resources.metrics.Serve(options.metrics->ToString(), options.metrics->port);
    if (!status.ok()) return status;
    Log(absl::StrCat("metrics on http://", options.metrics->ToString(), "/metrics"));
  }

  if (absl::Status status = options.listen.CheckAvailable(); !status.ok()) return status;
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  const std::unique_ptr<grpc::Service> service = NewHashService(resources);
  grpc::ServerBuilder builder;
  const std::string wanted = options.listen.ToString();
  builder.AddListeningPort(wanted, *credentials, &options.listen.port);
  builder.RegisterService(service.get());
  SetTransportLimits(options.limits, builder);
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server == nullptr)
    return absl::UnavailableError(
        absl::StrCat("cannot serve on ", wanted, "; gRPC has logged the cause"));
  server->GetHealthCheckService()->SetServingStatus(kServiceName, true);
  const char* security = options.tls.certificate.empty() ? "plaintext"
                         : options.tls.client_ca.empty() ? "TLS"
                                                         : "mutual TLS";
  Log(absl::StrCat("listening on ", options.listen.ToString(), " (", security, ", back end ",
                   *backend, ", ", options.threads, " threads)"));

  int signal = 0;
  sigwait(&stop_signals, &signal);
  server->GetHealthCheckService()->Shutdown();
  Log("shutting down");
  using Seconds = std::chrono::duration<double>;
  std::this_thread::sleep_for(Seconds(options.shutdown_delay_seconds));
  server->Shutdown(std::chrono::system_clock::now() +
                   std::chrono::duration_cast<std::chrono::system_clock::duration>(
                       Seconds(options.shutdown_grace_seconds)));
  return absl::OkStatus();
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
