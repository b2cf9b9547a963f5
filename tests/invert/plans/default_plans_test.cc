#include "curvesum/invert/optimizer/measure/default_plans.h"

#include "curvesum/invert/internal/built_in_plans.h"
#include "curvesum/invert/plans/files.h"
#include "gtest/gtest.h"

namespace curvesum::internal {
namespace {

constexpr char kDefaults[] = "invert/plans/default.json";

TEST(DefaultPlans, FollowFromTheCostFiles) {
  const absl::StatusOr<PlansFile> plans = optimizer::DeriveDefaultPlans("invert/plans/costs");
  ASSERT_TRUE(plans.ok()) << plans.status();
  EXPECT_TRUE(FormatPlansFile(*plans) == ReadFile(kDefaults).value())
      << kDefaults << " is stale: run ./bazelw run //invert/optimizer/measure:update_defaults";
}

TEST(DefaultPlans, EveryBackEndHasThoseOfItsSourceOrElseANeighbours) {
  const PlansFile file = ParseFile(kDefaults, ParsePlansFile).value();
  const PlansFile intel = ParseFile("invert/plans/intel.json", ParsePlansFile).value();
  ASSERT_FALSE(intel.empty());
  for (int i = 0; i < kBackendCount; ++i) {
    const auto backend = static_cast<Backend>(i);
    for (const FieldSpec& field : kFields) {
      for (const PlanUse use : kPlanUses) {
        PlanKey source = {SourceOf(backend), field.m, use};
        if (!file.contains(source)) {
          source.backend = backend == Backend::neon ? Backend::pclmul : Backend::avx2;
        }
        const PlanKey key = {backend, field.m, use};
        EXPECT_EQ(DefaultPlan(key, Vendor::kOther), file.at(source).plan) << Describe(source);
        EXPECT_EQ(DefaultPlan(key, Vendor::kIntel),
                  (intel.contains(source) ? intel : file).at(source).plan)
            << Describe(source);
      }
    }
  }
}

}  // namespace
}  // namespace curvesum::internal
