#include "curvesum/base/usable_cpus.h"

#include <sched.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <thread>

#include "gtest/gtest.h"

namespace curvesum {
namespace {

// The quota on a system that has just these memberships, and these files under /sys/fs/cgroup.
std::optional<int> Quota(const std::string& memberships,
                         const std::map<std::string, std::string>& files) {
  const std::filesystem::path root = testing::TempDir() + "/root";
  std::filesystem::remove_all(root);
  const auto write = [](const std::filesystem::path& path, const std::string& text) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << "\n";
  };
  write(root / "proc/self/cgroup", memberships);
  for (const auto& [path, text] : files) write(root / "sys/fs/cgroup" / path, text);
  return CgroupCpuQuota(root);
}

TEST(UsableCpus, TakesTheTightestQuotaOfVersion2) {
  EXPECT_EQ(Quota("0::/", {{"cpu.max", "max 100000"}}), std::nullopt);
  EXPECT_EQ(Quota("0::/", {{"cpu.max", "1000 100000"}}), 1);
  EXPECT_EQ(Quota("0::/a/b/c", {{"a/cpu.max", "250000 100000"},
                                {"a/b/cpu.max", "800000 100000"},
                                {"other/cpu.max", "1 100000"}}),
            3);
}

TEST(UsableCpus, ReadsVersion1InAContainer) {
  const auto quota = [](const std::string& microseconds) {
    return Quota("3:cpuset:/\n2:cpu,cpuacct:/docker/1f\n0::/",
                 {{"cpu,cpuacct/cpu.cfs_quota_us", microseconds},
                  {"cpu,cpuacct/cpu.cfs_period_us", "100000"}});
  };
  EXPECT_EQ(quota("200000"), 2);
  EXPECT_EQ(quota("-1"), std::nullopt);
}

TEST(UsableCpus, HonoursAffinity) {
  std::thread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(UsableCpus(), 1);
  }).join();
}

}  // namespace
}  // namespace curvesum
