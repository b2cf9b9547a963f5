#ifndef CURVESUM_BASE_USABLE_CPUS_H_
#define CURVESUM_BASE_USABLE_CPUS_H_

#include <optional>
#include <string>

namespace curvesum {

// How many threads of this process can run at once, given its affinity mask and its control
// group's CPU quota, which it reads only once. At least 1.
int UsableCpus();

// The tightest CPU quota, rounded up, of this process's control group (version 1 or 2) and its
// ancestors, if any has one. `root` is put before the paths /proc and /sys.
std::optional<int> CgroupCpuQuota(const std::string& root);

}  // namespace curvesum

#endif  // CURVESUM_BASE_USABLE_CPUS_H_
