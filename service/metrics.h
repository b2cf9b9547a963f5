#ifndef CURVESUM_SERVICE_METRICS_H_
#define CURVESUM_SERVICE_METRICS_H_

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/status.h"

namespace prometheus {
class Counter;
class Exposer;
template <class T>
class Family;
class Histogram;
class Registry;
}  // namespace prometheus

namespace curvesum::service {

enum class Method : uint8_t {
  kHashToCurve,
  kStreamHashToCurve,
  kHashMultiset,
  kStreamHashMultiset,
  kMergeDigests,
  kGetServerInfo,
};

// The server's Prometheus metrics. No label's value comes from a request. Thread-safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // Serves /metrics over HTTP at HOST:PORT until the object ends, and sets `port`.
  absl::Status Serve(const std::string& address, int& port);

  void CountCall(Method method, absl::StatusCode code, std::chrono::duration<double> latency);
  void CountWork(Method method, uint64_t elements, uint64_t bytes);

 private:
  static constexpr size_t kMethods = 6;
  static constexpr size_t kCodes = 17;

  struct PerMethod {
    // Each is made when its code first occurs, so that the page has no rows that are always zero.
    std::array<std::atomic<prometheus::Counter*>, kCodes> calls = {};
    prometheus::Histogram* latency = nullptr;
    prometheus::Counter* elements = nullptr;
    prometheus::Counter* bytes = nullptr;
  };

  std::shared_ptr<prometheus::Registry> registry_;
  prometheus::Family<prometheus::Counter>* calls_;
  std::array<PerMethod, kMethods> methods_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_METRICS_H_
