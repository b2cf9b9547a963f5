#include "curvesum/base/usable_cpus.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace curvesum {
namespace {

int AffinityCpus() {
  std::array<cpu_set_t, 8> mask{};  // Room for the 8192 CPUs that Linux allows.
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof mask, mask.data());
}

// No quota is spelled "max" in version 2, and -1 in version 1.
std::optional<int> QuotaOf(const std::string& group, bool version2) {
  int64_t quota = 0;
  int64_t period = 0;
  if (version2) {
    std::ifstream(group + "/cpu.max") >> quota >> period;
  } else {
    std::ifstream(group + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(group + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return std::min<int64_t>((quota - 1) / period + 1, std::numeric_limits<int>::max());
}

}  // namespace

std::optional<int> CgroupCpuQuota(const std::string& root) {
  std::optional<int> tightest;
  std::ifstream memberships(root + "/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // <hierarchy>:<controllers, or none in version 2>:<path>
    const std::vector<std::string_view> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const bool version2 = fields[1].empty();
    const std::vector<std::string_view> controllers = absl::StrSplit(fields[1], ',');
    if (!version2 && std::ranges::count(controllers, "cpu") == 0) continue;

    // The path's first part is empty and stands for the mount point, which in a container is often
    // the group itself.
    std::string group = absl::StrCat(root, "/sys/fs/cgroup/", fields[1]);
    for (const std::string_view part : absl::StrSplit(fields[2], '/')) {
      absl::StrAppend(&group, "/", part);
      const std::optional<int> quota = QuotaOf(group, version2);
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
    }
  }
  return tightest;
}

int UsableCpus() {
  // Reading its files takes longer than many a small job.
  static const std::optional<int> kQuota = CgroupCpuQuota("");
  const int cpus = AffinityCpus();
  return std::min(cpus, kQuota.value_or(cpus));
}

}  // namespace curvesum
