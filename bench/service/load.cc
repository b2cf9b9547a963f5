// A load generator for a server on this machine. It checks every answer against the library.
//
//   load PORT SECONDS KIND=CALLERS...
//
// Each caller sends one kind of request, one after another, until the time or kMostCalls is up. The
// result is a JSON object with the counts and the latencies of each kind.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <list>
#include <map>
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
      {"small", [] { return Points(1); }},
      {"points", [] { return Points(1000); }},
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

void Call(const Kind& kind, const Channel& channel, Clock::time_point end, Tally& tally) {
  for (size_t calls = 0; calls < kMostCalls && Clock::now() < end; ++calls) {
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

std::string Summary(const Group& group) {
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
  return absl::StrCat("\"", group.name,
                      "\": {\"items\": ", all.seconds.size() * group.kind.items_per_call,
                      ", \"wrong\": ", all.wrong, ", \"failed\": ", all.failed,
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

  const Clock::time_point end = Clock::now() + std::chrono::seconds(seconds);
  std::vector<std::jthread> threads;
  for (Group& group : groups) {
    // Each kind has a connection of its own, as separate clients would.
    grpc::ChannelArguments settings;
    settings.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    settings.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    const Channel channel = grpc::CreateCustomChannel(absl::StrCat("127.0.0.1:", port),
                                                      grpc::InsecureChannelCredentials(), settings);
    for (Tally& tally : group.callers)
      threads.emplace_back(Call, std::cref(group.kind), channel, end, std::ref(tally));
  }
  threads.clear();

  std::string json;
  for (const Group& group : groups)
    absl::StrAppend(&json, json.empty() ? "{" : ", ", Summary(group));
  std::printf("%s}\n", json.c_str());
  return 0;
}

}  // namespace
}  // namespace curvesum::bench

int main(int argc, char** argv) { return curvesum::bench::Main({argv, argv + argc}); }
