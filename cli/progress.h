#ifndef CURVESUM_CLI_PROGRESS_H_
#define CURVESUM_CLI_PROGRESS_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "curvesum/cli/input/byte_source.h"

namespace curvesum::cli {

// Shows how far the reading has come, once it has taken a second, if standard error is a terminal.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // `source`, which was opened from `path`, with its reads counted. It must not outlive this.
  std::unique_ptr<ByteSource> Watch(const std::string& path, std::unique_ptr<ByteSource> source);

 private:
  class Watched;
  using Clock = std::chrono::steady_clock;

  Clock::time_point next_draw_ = Clock::now() + std::chrono::seconds(1);
  uint64_t files_ = 0;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_PROGRESS_H_
