#include "curvesum/cli/progress.h"

#include <unistd.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "curvesum/cli/console.h"

namespace curvesum::cli {
namespace {

constexpr std::chrono::milliseconds kFrame(100);
constexpr int kBarCells = 20;

std::string Bar(double share) {
  const int full = static_cast<int>(share * kBarCells);
  return absl::StrFormat("[%-*s] %3d%%  ", kBarCells, std::string(full, '#'),
                         static_cast<int>(share * 100));
}

}  // namespace

Progress::~Progress() { ClearStatusLine(); }

input::FileOptions Progress::Watch(const std::string& path) {
  ++files_;
  const bool typed = path == input::kStandardInput && isatty(STDIN_FILENO) != 0;
  if (typed || !HasStatusLine()) return {};
  const std::string name =
      absl::StrCat(files_ > 1 ? absl::StrCat("file ", files_, ": ") : "", input::InputName(path));
  return {.progress = [this, name](uint64_t done, uint64_t size) { Show(name, done, size); }};
}

void Progress::Show(const std::string& name, uint64_t done, uint64_t size) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + kFrame;
  const auto bytes = static_cast<double>(done);
  ShowStatusLine(absl::StrFormat(
      "%s%.0f MB  %s", size == 0 ? "" : Bar(std::min(bytes / static_cast<double>(size), 1.0)),
      bytes / 1e6, name));
}

}  // namespace curvesum::cli
