#include "curvesum/cli/progress.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "curvesum/cli/console.h"
#include "curvesum/verify/report/cell_text.h"

namespace curvesum::cli {
namespace {

constexpr std::chrono::milliseconds kFrame(100);
constexpr int kBarCells = 20;

// Empty if the whole is not known.
std::string Bar(uint64_t done, uint64_t whole) {
  if (whole == 0) return "";
  const double share = std::min(static_cast<double>(done) / static_cast<double>(whole), 1.0);
  const int full = static_cast<int>(share * kBarCells);
  return absl::StrFormat("[%-*s] %3d%%  ", kBarCells, std::string(full, '#'),
                         static_cast<int>(share * 100));
}

std::string RowsRead(std::string_view table, uint64_t rows, uint64_t estimate,
                     std::chrono::duration<double> taken) {
  if (rows >= estimate) return absl::StrCat(table, ": ", verify::Counted(rows, "row"));
  std::string text = absl::StrCat(Bar(rows, estimate), table, ": ", verify::ShowCount(rows),
                                  " of about ", verify::Counted(estimate, "row"));
  if (rows == 0) return text;
  const double left =
      taken.count() * static_cast<double>(estimate - rows) / static_cast<double>(rows);
  return text + (left < 100 ? absl::StrFormat(", %.0f s left", std::ceil(left))
                            : absl::StrFormat(", %.0f min left", left / 60));
}

}  // namespace

Progress::~Progress() { ClearStatusLine(); }

input::FileOptions Progress::Watch(const std::string& path) {
  ++files_;
  const bool typed = path == input::kStandardInput && isatty(STDIN_FILENO) != 0;
  if (typed || !HasStatusLine()) return {};
  const std::string name =
      absl::StrCat(files_ > 1 ? absl::StrCat("file ", files_, ": ") : "", input::InputName(path));
  const auto of_file = [this, name](uint64_t done, uint64_t size) {
    Show([&] {
      return absl::StrFormat("%s%.0f MB  %s", Bar(done, size), static_cast<double>(done) / 1e6,
                             name);
    });
  };
  const auto start = std::make_shared<std::atomic<Clock::time_point>>();
  const auto of_table = [this, name = input::InputName(path), start](
                            std::string_view table, uint64_t rows, uint64_t estimate) {
    if (rows == 0) *start = Clock::now();
    Show([&] {
      return absl::StrCat(RowsRead(table, rows, estimate, Clock::now() - start->load()), "  ",
                          name);
    });
  };
  return {.progress = of_file, .table_progress = of_table};
}

void Progress::Show(const std::function<std::string()>& line) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + kFrame;
  ShowStatusLine(line());
}

}  // namespace curvesum::cli
