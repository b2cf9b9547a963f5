#include "curvesum/invert/optimizer/paper_plans.h"

#include "curvesum/invert/internal/inverter.h"
#include "curvesum/invert/optimizer/cost_model.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"

namespace curvesum::optimizer {
namespace {

using internal::Plan;
using internal::PlanUse;
using internal::Words;

class PaperPlansTest : public testing::BackendTest {
 protected:
  void ExpectInverts(const Plan& plan, PlanUse use) {
    ASSERT_EQ(ValidatePlan(plan, m(), use), absl::OkStatus());
    const internal::Inverter inverter({backend(), m()}, plan, use);
    const size_t words = internal::WordsOf(m());
    const std::vector<Words> inputs = testing::SampleElements(m(), 4);
    std::vector<uint64_t> packs = testing::ToPacks(inputs, words, inverter.lanes());
    for (size_t at = 0; at < packs.size(); at += words * inverter.lanes()) {
      inverter.Invert(&packs[at], &packs[at]);
    }
    const std::vector<Words> inverses =
        testing::FromPacks(packs, words, inverter.lanes(), inputs.size());
    EXPECT_EQ(inverses[0], Words{});
    for (size_t i = 1; i < inputs.size(); ++i) {
      EXPECT_EQ(testing::SlowMultiply(m(), inputs[i], inverses[i]), Words{{1}}) << i;
    }
  }
};
CURVESUM_TEST_IN(PaperPlansTest, testing::EveryField());

TEST_P(PaperPlansTest, EachChainInverts) {
  int rows = 0;
  for (PaperPlan& row : PaperPlans()) {
    if (row.m != m()) continue;
    SCOPED_TRACE(row.label);
    ++rows;
    ExpectInverts(row.plan, PlanUse::kVariableTime);
    row.plan.block_bits = 0;
    ExpectInverts(row.plan, PlanUse::kLanes);
  }
  EXPECT_GE(rows, 2);
}

TEST(PaperPlans, AreTheWholeTable) {
  EXPECT_EQ(PaperPlans().size(), 26u);
  for (const PaperPlan& row : PaperPlans()) {
    EXPECT_EQ(ValidatePlan(row.plan, row.m, PlanUse::kVariableTime), absl::OkStatus());
    EXPECT_EQ(TablesOf(row.plan).empty(), row.label == "TF");
  }
}

TEST(PaperPlans, TheHaswellPlanIsThatOfTheFullModel) {
  EXPECT_EQ(TablesOf(PaperHaswellPlan(163)), (std::vector{5, 10, 20, 40, 81}));
  EXPECT_EQ(TablesOf(PaperHaswellPlan(233)), (std::vector{15, 29, 58, 116}));
  // 9 multiplications, 10 squarings and 4 look-ups.
  EXPECT_EQ(Predict(PaperHaswellPlan(127), {23, 9, {{8, 1, {45, 45, 48}}}})->cost, 489);
}

}  // namespace
}  // namespace curvesum::optimizer
