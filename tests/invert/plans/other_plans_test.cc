// This program is built with odd_plans.json as its plans file.

#include "curvesum/hash/multiset.h"
#include "curvesum/invert/internal/built_in_plans.h"
#include "curvesum/invert/internal/inverter.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"

namespace curvesum::internal {
namespace {

class OtherPlansTest : public testing::BackendTest {};
CURVESUM_TEST_IN(OtherPlansTest, testing::EveryBackend());

TEST_P(OtherPlansTest, TheFileComesFirstAndAMissingKeyTakesTheDefault) {
  const PlanKey present = {backend(), 127, PlanUse::kLanes};
  EXPECT_EQ(OriginOf(present).file, "tests/invert/plans/odd_plans.json");
  EXPECT_EQ(OriginOf(present).cpu, "\"odd\" \\ */ ?\?/ %s\né");
  EXPECT_NE(BuiltInPlan(backend(), 127, PlanUse::kLanes), DefaultPlan(present));

  const PlanKey missing = {backend(), 127, PlanUse::kVariableTime};
  EXPECT_EQ(OriginOf(missing).file, "");
  EXPECT_EQ(BuiltInPlan(backend(), 127, PlanUse::kVariableTime), DefaultPlan(missing));
}

TEST_P(OtherPlansTest, InversesAreTheSame) {
  for (const int m : {127, 163}) {
    const size_t words = WordsOf(m);
    const std::vector<Words> inputs = testing::SampleElements(m, 5);
    for (const PlanUse use : kPlanUses) {
      std::vector<uint64_t> ours = testing::ToPacks(inputs, words, 1);
      std::vector<uint64_t> usual = ours;
      Inverter::For(backend(), m, use).InvertBatch(ours.data(), ours.data(), inputs.size());
      Inverter(Field(backend(), m), DefaultPlan({backend(), m, use}), use)
          .InvertBatch(usual.data(), usual.data(), inputs.size());
      EXPECT_EQ(ours, usual) << m << " " << NameOf(use);
    }
  }
}

TEST_P(OtherPlansTest, ADigestIsTheSame) {
  Multiset set = Multiset::Create(Suite()).value();
  for (int i = 1; i <= 1000; ++i) set.Add(std::to_string(i));
  // From tests/vectors/counting.json.
  EXPECT_EQ(set.digest().ToString(),
            "gls254-blake3:8f14d94e885c8d1845594ef84a7de92f93b981ab7c466e0cf3414b28e6a7b21c");
}

}  // namespace
}  // namespace curvesum::internal
