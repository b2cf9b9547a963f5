#include "curvesum/cli/progress.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "curvesum/cli/console.h"
#include "curvesum/cli/input/file_source.h"

namespace curvesum::cli {
namespace {

constexpr std::chrono::milliseconds kFrame(100);
constexpr int kBarCells = 20;

// 0 if it is not known.
uint64_t SizeOf(const std::string& path) {
  struct stat status = {};
  const int result =
      path == kStandardInput ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status);
  return result == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

std::string Bar(double share) {
  const int full = static_cast<int>(share * kBarCells);
  return absl::StrFormat("[%-*s] %3d%%  ", kBarCells, std::string(full, '#'),
                         static_cast<int>(share * 100));
}

}  // namespace

class Progress::Watched final : public ByteSource {
 public:
  Watched(Progress& progress, std::string path, std::unique_ptr<ByteSource> source)
      : progress_(progress), path_(std::move(path)), source_(std::move(source)) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    absl::StatusOr<size_t> got = source_->Read(out);
    bytes_ += got.value_or(0);
    if (const Clock::time_point now = Clock::now(); now >= progress_.next_draw_) {
      progress_.next_draw_ = now + kFrame;
      Draw();
    }
    return got;
  }

 private:
  void Draw() const {
    const auto done = static_cast<double>(bytes_);
    const auto size = static_cast<double>(SizeOf(path_));
    ShowStatusLine(absl::StrFormat(
        "%s%.0f MB  %s%s", size == 0 ? "" : Bar(std::min(done / size, 1.0)), done / 1e6,
        progress_.files_ > 1 ? absl::StrCat("file ", progress_.files_, ": ") : "",
        InputName(path_)));
  }

  Progress& progress_;
  std::string path_;
  std::unique_ptr<ByteSource> source_;
  uint64_t bytes_ = 0;
};

Progress::~Progress() { ClearStatusLine(); }

std::unique_ptr<ByteSource> Progress::Watch(const std::string& path,
                                            std::unique_ptr<ByteSource> source) {
  ++files_;
  const bool typed = path == kStandardInput && isatty(STDIN_FILENO) != 0;
  if (typed || !HasStatusLine()) return source;
  return std::make_unique<Watched>(*this, path, std::move(source));
}

}  // namespace curvesum::cli
