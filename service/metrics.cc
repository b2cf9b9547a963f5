#include "curvesum/service/metrics.h"

#include <exception>

#include "absl/strings/str_cat.h"
#include "curvesum/bazel/version.h"
#include "curvesum/field/backend.h"
#include "prometheus/counter.h"
#include "prometheus/exposer.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"

namespace curvesum::service {
namespace {

// In the order of the enumeration.
constexpr const char* kMethodNames[] = {"HashToCurve",        "StreamHashToCurve", "HashMultiset",
                                        "StreamHashMultiset", "MergeDigests",      "GetServerInfo"};

}  // namespace

Metrics::Metrics() : registry_(std::make_shared<prometheus::Registry>()) {
  const auto counters = [&](const char* name, const char* help) {
    return &prometheus::BuildCounter().Name(name).Help(help).Register(*registry_);
  };
  calls_ = counters("curvesum_calls_total", "Finished calls.");
  auto* elements =
      counters("curvesum_elements_total", "Elements, messages and digests that were processed.");
  auto* bytes = counters("curvesum_element_bytes_total",
                         "Bytes in the elements and messages that were hashed.");
  auto& latency = prometheus::BuildHistogram()
                      .Name("curvesum_call_seconds")
                      .Help("Time from a call's start to its end.")
                      .Register(*registry_);
  const prometheus::Histogram::BucketBoundaries seconds = {1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03,
                                                           0.1,  0.3,  1,    3,    10,   60};
  for (size_t i = 0; i < kMethods; ++i) {
    const prometheus::Labels labels = {{"method", kMethodNames[i]}};
    methods_[i].latency = &latency.Add(labels, seconds);
    methods_[i].elements = &elements->Add(labels);
    methods_[i].bytes = &bytes->Add(labels);
  }
  prometheus::BuildGauge()
      .Name("curvesum_info")
      .Help("The version and the back end.")
      .Register(*registry_)
      .Add({{"version", std::string(kVersion)}, {"backend", std::string(BackendName().value())}})
      .Set(1);
}

Metrics::~Metrics() = default;

absl::Status Metrics::Serve(const std::string& address, int& port) {
  try {
    exposer_ = std::make_unique<prometheus::Exposer>(address);
  } catch (const std::exception& error) {
    return absl::UnavailableError(
        absl::StrCat("cannot serve metrics on ", address, ": ", error.what()));
  }
  exposer_->RegisterCollectable(registry_);
  port = exposer_->GetListeningPorts().front();
  return absl::OkStatus();
}

void Metrics::CountCall(Method method, absl::StatusCode code,
                        std::chrono::duration<double> latency) {
  PerMethod& row = methods_[static_cast<size_t>(method)];
  std::atomic<prometheus::Counter*>& calls = row.calls.at(static_cast<size_t>(code));
  if (calls == nullptr) {
    // Add gives the same counter to all who ask.
    calls = &calls_->Add({{"method", kMethodNames[static_cast<size_t>(method)]},
                          {"code", absl::StatusCodeToString(code)}});
  }
  calls.load()->Increment();
  row.latency->Observe(latency.count());
}

void Metrics::CountWork(Method method, uint64_t elements, uint64_t bytes) {
  const PerMethod& row = methods_[static_cast<size_t>(method)];
  row.elements->Increment(static_cast<double>(elements));
  row.bytes->Increment(static_cast<double>(bytes));
}

}  // namespace curvesum::service
