// A load generator for a server on this machine. It checks the answers against the library.
//
//   load PORT SECONDS KIND=CALLERS...
//
// Each caller sends one kind of request, one after another, until the time or kMostCalls is up. The
// result is a JSON object with the counts and the latencies of each kind.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "curvesum/bench/support.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/proto/curvesum.grpc.pb.h"
#include "curvesum/proto/health.grpc.pb.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/generic/generic_stub.h"

namespace curvesum::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Channel = std::shared_ptr<grpc::Channel>;

constexpr size_t kMostCalls = 2'000'000;
constexpr int kMostSeconds = 600;
constexpr int kMostCallers = 1024;

struct Kind {
  size_t items_per_call;
  // Returns the call's status, or DATA_LOSS for a wrong answer.
  std::function<grpc::Status(const Channel&, grpc::ClientContext&)> call;
  // Otherwise the callers of a kind share one.
  bool has_own_connections = false;
  bool reconnects = false;
};

grpc::Status Verdict(const grpc::Status& status, bool right) {
  return !status.ok() || right ? status : grpc::Status(grpc::DATA_LOSS, "wrong answer");
}

void Pack(const Messages& messages, v1::Elements& elements) {
  for (const std::string_view message : messages.views()) {
    elements.mutable_packed()->append(message);
    elements.add_lengths(message.size());
  }
}

Kind Health() {
  return {1, [](const Channel& channel, grpc::ClientContext& context) {
            grpc::health::v1::HealthCheckResponse response;
            const grpc::Status status =
                grpc::health::v1::Health::NewStub(channel)->Check(&context, {}, &response);
            return Verdict(status, response.status() == response.SERVING);
          }};
}

// As an orchestrator asks: now and then, and on a new connection each time.
Kind Probe() {
  Kind kind = Health();
  kind.reconnects = true;
  return kind;
}

Kind Points(size_t count) {
  const Messages messages(count, 32, 32);
  v1::HashToCurveRequest request;
  request.set_dst("load");
  Pack(messages, *request.mutable_messages());
  const PointBatch expected =
      CurveHasher::Create(Suite(), "load")->HashToCurveBatch(messages.views());
  return {count, [=](const Channel& channel, grpc::ClientContext& context) {
            v1::HashToCurveResponse response;
            const grpc::Status status =
                v1::CurveHashService::NewStub(channel)->HashToCurve(&context, request, &response);
            bool right = static_cast<size_t>(response.points_size()) == count;
            for (int i = 0; right && i < response.points_size(); ++i)
              right = response.points(i) == expected.bytes(i);
            return Verdict(status, right);
          }};
}

Kind PackedPoints(size_t count) {
  const Messages messages(count, 32, 32);
  v1::HashToCurveRequest request;
  request.set_dst("load");
  request.set_packed_reply(true);
  Pack(messages, *request.mutable_messages());
  const PointBatch points =
      CurveHasher::Create(Suite(), "load")->HashToCurveBatch(messages.views());
  std::string expected;
  for (size_t i = 0; i < count; ++i) expected += points.bytes(i);
  return {count, [=](const Channel& channel, grpc::ClientContext& context) {
            v1::HashToCurveResponse response;
            const grpc::Status status =
                v1::CurveHashService::NewStub(channel)->HashToCurve(&context, request, &response);
            return Verdict(status, response.packed_points() == expected);
          }};
}

// The generator lacks the key, so it checks only that equal points have equal answers.
Kind Evaluations(size_t count) {
  const Messages messages(count - 1, 32, 32);
  const PointBatch points =
      CurveHasher::Create(Suite(), "load")->HashToCurveBatch(messages.views());
  v1::BlindEvaluateRequest request;
  request.set_blinded(absl::StrCat(points.packed(), points.bytes(0)));
  return {count, [=](const Channel& channel, grpc::ClientContext& context) {
            v1::BlindEvaluateResponse response;
            const grpc::Status status =
                v1::CurveHashService::NewStub(channel)->BlindEvaluate(&context, request, &response);
            const std::string_view answer = response.evaluated();
            return Verdict(status, answer.size() == request.blinded().size() &&
                                       answer.ends_with(answer.substr(0, 32)));
          }};
}

// Hundreds of callers share its bytes, so that they cost the generator little.
Kind Unary(size_t count) {
  const Messages messages(count, 32, 32);
  v1::HashMultisetRequest request;
  Pack(messages, *request.mutable_add());
  Multiset set = Multiset::Create(Suite()).value();
  set.AddAll(messages.views());
  const auto call = [wire = grpc::Slice(request.SerializeAsString()),
                     expected = set.digest().ToString()](const Channel& channel,
                                                         grpc::ClientContext& context) {
    const grpc::ByteBuffer bytes(&wire, 1);
    v1::HashMultisetResponse response;
    const auto done = std::make_shared<std::promise<grpc::Status>>();
    grpc::TemplatedGenericStub<grpc::ByteBuffer, v1::HashMultisetResponse>(channel).UnaryCall(
        &context, "/curvesum.v1.CurveHashService/HashMultiset", {}, &bytes, &response,
        [done](const grpc::Status& status) { done->set_value(status); });
    const grpc::Status status = done->get_future().get();
    return Verdict(status, response.digest() == expected);
  };
  return {count, call, /*has_own_connections=*/true};
}

// A stream of `requests` requests, each of `count` elements.
Kind Stream(size_t count, int requests) {
  const Messages messages(count, 32, 32);
  v1::HashMultisetRequest request;
  Pack(messages, *request.mutable_add());
  Multiset set = Multiset::Create(Suite()).value();
  for (const std::string_view message : messages.views()) set.Add(message, requests);
  return {count * requests, [=, expected = set.digest().ToString()](const Channel& channel,
                                                                    grpc::ClientContext& context) {
            v1::HashMultisetResponse response;
            const auto stub = v1::CurveHashService::NewStub(channel);
            const auto stream = stub->StreamHashMultiset(&context, &response);
            for (int i = 0; i < requests; ++i) stream->Write(request);
            stream->WritesDone();
            const grpc::Status status = stream->Finish();
            return Verdict(status, response.digest() == expected);
          }};
}

const std::map<std::string, Kind (*)()>& Kinds() {
  static const std::map<std::string, Kind (*)()> kinds = {
      {"health", Health},
      {"probe", Probe},
      {"small", [] { return Points(1); }},
      {"points", [] { return Points(1000); }},
      {"packed", [] { return PackedPoints(20'000); }},
      {"evaluate", [] { return Evaluations(1000); }},
      {"1MiB", [] { return Unary(32'768); }},
      {"15MB", [] { return Unary(455'000); }},
      {"stream", [] { return Stream(32768, 32); }},
      // 33 bytes an element, and just under 16 MiB in all.
      {"largest", [] { return Stream(508'000, 1); }},
  };
  return kinds;
}

struct Tally {
  std::vector<double> seconds;  // of each right answer
  size_t wrong = 0;
  size_t failed = 0;
};

struct Group {
  std::string name;
  Kind kind;
  std::vector<Tally> callers;
};

Channel Connect(int port) {
  grpc::ChannelArguments settings;
  settings.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  settings.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(absl::StrCat("127.0.0.1:", port),
                                   grpc::InsecureChannelCredentials(), settings);
}

void Call(const Kind& kind, int port, Channel channel, Clock::time_point end, Tally& tally) {
  for (size_t calls = 0; calls < kMostCalls && Clock::now() < end; ++calls) {
    if (kind.reconnects) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      channel = Connect(port);
    }
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(60));
    const Clock::time_point start = Clock::now();
    const grpc::Status status = kind.call(channel, context);
    if (status.ok()) {
      tally.seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    } else {
      ++(status.error_code() == grpc::DATA_LOSS ? tally.wrong : tally.failed);
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
}

std::string Summary(const Group& group, double seconds) {
  Tally all;
  for (const Tally& tally : group.callers) {
    all.seconds.insert(all.seconds.end(), tally.seconds.begin(), tally.seconds.end());
    all.wrong += tally.wrong;
    all.failed += tally.failed;
  }
  std::ranges::sort(all.seconds);
  const auto percentile = [&](size_t p) {
    return all.seconds.empty() ? 0 : all.seconds[all.seconds.size() * p / 100];
  };
  return absl::StrCat(
      "\"", group.name, "\": {\"items\": ", all.seconds.size() * group.kind.items_per_call,
      ", \"seconds\": ", seconds, ", \"wrong\": ", all.wrong, ", \"failed\": ", all.failed,
      ", \"p50\": ", percentile(50), ", \"p99\": ", percentile(99), "}");
}

int Usage() {
  std::fprintf(
      stderr,
      "usage: load PORT SECONDS KIND=CALLERS...\nat most %d seconds, and %d callers of each of:",
      kMostSeconds, kMostCallers);
  for (const auto& [name, make] : Kinds()) std::fprintf(stderr, " %s", name.c_str());
  std::fputs("\n", stderr);
  return 2;
}

int Main(std::span<char*> argv) {
  int port = 0;
  int seconds = 0;
  if (argv.size() < 4 || !absl::SimpleAtoi(argv[1], &port) ||
      !absl::SimpleAtoi(argv[2], &seconds) || seconds > kMostSeconds)
    return Usage();
  std::list<Group> groups;
  for (const char* argument : argv.subspan(3)) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(argument, '=');
    int callers = 0;
    if (!Kinds().contains(parts.first) || !absl::SimpleAtoi(parts.second, &callers) ||
        callers < 1 || callers > kMostCallers)
      return Usage();
    groups.push_back({parts.first, Kinds().at(parts.first)(), std::vector<Tally>(callers)});
  }

  const Clock::time_point start = Clock::now();
  const Clock::time_point end = start + std::chrono::seconds(seconds);
  std::vector<std::jthread> threads;
  for (Group& group : groups) {
    Channel channel;
    for (Tally& tally : group.callers) {
      if (channel == nullptr || group.kind.has_own_connections) channel = Connect(port);
      threads.emplace_back(Call, std::cref(group.kind), port, channel, end, std::ref(tally));
    }
  }
  threads.clear();
  const std::chrono::duration<double> elapsed = Clock::now() - start;

  std::string json;
  for (const Group& group : groups)
    absl::StrAppend(&json, json.empty() ? "{" : ", ", Summary(group, elapsed.count()));
  std::printf("%s}\n", json.c_str());
  return 0;
}

}  // namespace
}  // namespace curvesum::bench

int main(int argc, char** argv) { return curvesum::bench::Main({argv, argv + argc}); }
