#include "curvesum/invert/internal/plan.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace curvesum::internal {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Complaint(const Plan& plan, int m, PlanUse use = PlanUse::kVariableTime) {
  return std::string(ValidatePlan(plan, m, use).message());
}

TEST(Plan, AStepMayExtendAnyEarlierValue) {
  const Plan plan = {8, {{2, 1}, {4, 2, true}, {5, 1}, {6, 2, true}, {10, 5, true}}};
  EXPECT_EQ(Complaint(plan, 11), "");
  EXPECT_THAT(TablesOf(plan), ElementsAre(2, 5));
}

TEST(Plan, ABrokenChainIsRefusedWithItsStep) {
  EXPECT_THAT(Complaint({0, {{2, 1}, {5, 3}}}, 6),
              HasSubstr("step 2 (a = 5, b = 3): no earlier step makes b"));
  EXPECT_THAT(Complaint({0, {{2, 1}, {5, 2}}}, 6), HasSubstr("no earlier step makes a - b"));
  EXPECT_THAT(Complaint({0, {{2, 1}, {2, 1}}}, 3), HasSubstr("a must be greater than 2"));
  EXPECT_THAT(Complaint({0, {{2, 1}, {4, 2}}}, 6), HasSubstr("ends at 4, not at m - 1 = 5"));
}

TEST(Plan, TablesAreOnlyForVariableTime) {
  EXPECT_THAT(Complaint({8, {{2, 1}}}, 3, PlanUse::kConstantTime), HasSubstr("not constant-time"));
  EXPECT_THAT(Complaint({8, {{2, 1}}}, 3, PlanUse::kLanes), HasSubstr("not constant-time"));
  EXPECT_THAT(Complaint({7, {{2, 1}}}, 3), HasSubstr("block size is 7"));
}

TEST(Plan, HasALimitOnItsSteps) {
  Plan plan;
  for (int a = 2; a <= 41; ++a) plan.steps.push_back({a, 1});
  EXPECT_EQ(Complaint(plan, 42), "");
  plan.steps.push_back({42, 1});
  EXPECT_THAT(Complaint(plan, 43), HasSubstr("over the limit of 40"));
}

}  // namespace
}  // namespace curvesum::internal
