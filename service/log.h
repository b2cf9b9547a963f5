#ifndef CURVESUM_SERVICE_LOG_H_
#define CURVESUM_SERVICE_LOG_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace curvesum::service {

// Writes a line to standard error.
void Log(std::string_view message);

// Writes at most one line on each topic in ten seconds, and says how many it left out. Thread-safe.
class RateLimitedLog {
 public:
  void Write(const std::string& topic, std::string_view message);

 private:
  struct Topic {
    std::chrono::steady_clock::time_point quiet_until;
    uint64_t left_out = 0;
  };

  std::mutex mutex_;
  std::map<std::string, Topic> topics_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_LOG_H_
