#ifndef CURVESUM_CLI_PROGRESS_H_
#define CURVESUM_CLI_PROGRESS_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>

#include "curvesum/input/storage/file.h"

namespace curvesum::cli {

// Shows how far the reading has come, once it has taken a second, if standard error is a terminal.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // The options with which the file or database at `path` reports to this. It must not outlive it.
  input::FileOptions Watch(const std::string& path);

 private:
  using Clock = std::chrono::steady_clock;

  void Show(const std::function<std::string()>& line);

  std::mutex mutex_;  // The two sides of a diff are read at once.
  Clock::time_point next_draw_ = Clock::now() + std::chrono::seconds(1);
  uint64_t files_ = 0;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_PROGRESS_H_
