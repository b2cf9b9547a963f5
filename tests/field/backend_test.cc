#include "curvesum/field/backend.h"

#include <algorithm>
#include <iostream>

#include "curvesum/tests/support/backends.h"
#include "gmock/gmock.h"

namespace curvesum::internal {
namespace {

using ::testing::HasSubstr;

TEST(Backends, EverySourceRunsNativelyOrEmulated) {
  const std::vector<Backend> supported = SupportedBackends();
  for (int i = 0; i < kBackendCount; ++i) {
    const auto backend = static_cast<Backend>(i);
    const bool runs = std::ranges::count(supported, backend) == 1;
    std::cout << NameOf(backend) << (runs ? ": tested\n" : ": NOT TESTED on this machine\n");
    // Where the CPU cannot run these two, tests/cpus does so under QEMU.
    if (backend == Backend::neon || backend == Backend::avx2_pclmul) continue;
    EXPECT_TRUE(std::ranges::any_of(supported, [&](Backend b) {
      return SourceOf(b) == SourceOf(backend);
    })) << NameOf(backend);
  }
}

TEST(Backends, TheDefaultIsNeverEmulated) {
  const Backend fastest = SupportedBackends().back();
  EXPECT_EQ(SourceOf(fastest), fastest);
}

TEST(Backends, AreFoundByName) {
  for (const std::string_view name : SupportedBackendNames()) {
    const absl::StatusOr<Backend> backend = BackendFromName(name);
    ASSERT_TRUE(backend.ok()) << name;
    const ScopedBackend scoped(*backend);
    EXPECT_EQ(BackendName().value(), name);
  }
}

TEST(Backends, AnUnknownNameIsEscapedAndListsTheChoices) {
  const absl::Status status = BackendFromName("avx\033").status();
  EXPECT_THAT(status.message(), HasSubstr("unknown back end \"avx\\x1b\""));
  EXPECT_THAT(status.message(), HasSubstr("portable"));
}

}  // namespace
}  // namespace curvesum::internal
