#include "curvesum/service/log.h"

#include <cstdio>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/base/text.h"

namespace curvesum::service {

void Log(std::string_view message) {
  std::fprintf(stderr, "curvesum-server: %s\n", Printable(message).c_str());
}

void RateLimitedLog::Write(const std::string& topic, std::string_view message) {
  const auto now = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  Topic& state = topics_[topic];
  if (now < state.quiet_until) {
    ++state.left_out;
    return;
  }
  const uint64_t left_out = std::exchange(state, {now + std::chrono::seconds(10)}).left_out;
  lock.unlock();
  Log(left_out == 0 ? message
                    : absl::StrCat(message, " (", left_out, " more since the last such line)"));
}

}  // namespace curvesum::service
