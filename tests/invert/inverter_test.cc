#include "curvesum/invert/internal/inverter.h"

#include "curvesum/bench/invert/openssl_field.h"
#include "curvesum/invert/internal/built_in_plans.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"

namespace curvesum::internal {
namespace {

constexpr PlanUse kUses[] = {PlanUse::kConstantTime, PlanUse::kVariableTime, PlanUse::kLanes};

class InverterTest : public testing::BackendTest {
 protected:
  Field field() const { return {backend(), m()}; }

  void ExpectInverts(const Inverter& inverter) {
    const size_t words = WordsOf(m());
    const std::vector<Words> inputs = testing::SampleElements(m(), 12);
    std::vector<uint64_t> packs = testing::ToPacks(inputs, words, inverter.lanes());
    for (size_t at = 0; at < packs.size(); at += words * inverter.lanes())
      inverter.Invert(&packs[at], &packs[at]);
    const std::vector<Words> inverses =
        testing::FromPacks(packs, words, inverter.lanes(), inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      ASSERT_EQ(inverses[i], bench::OpenSslField(m()).Invert(inputs[i])) << i;
      ASSERT_EQ(testing::SlowMultiply(m(), inputs[i], inverses[i]), Words{{i > 0}}) << i;
    }
  }
  // With chunks, the two largest fields are faster in the interpreter.
  bool CompilesLike(const Inverter& inverter) const {
    return inverter.program().form != MapForm::kChunks || m() < 409;
  }
};
CURVESUM_TEST_IN(InverterTest, testing::EveryField());

TEST_P(InverterTest, TheBuiltInPlansInvert) {
  for (const PlanUse use : kUses) ExpectInverts(Inverter::For(backend(), m(), use));
}

TEST_P(InverterTest, OnlyTheBuiltInPlansAreCompiledAndTheInterpreterAgrees) {
  for (const PlanUse use : kUses) {
    Plan plan = BuiltInPlan(backend(), m(), use);
    Inverter inverter(field(), plan, use);
    EXPECT_EQ(inverter.is_compiled(), CompilesLike(inverter));
    inverter.KeepToTheInterpreter();
    EXPECT_FALSE(inverter.is_compiled());
    ExpectInverts(inverter);

    plan.steps.front().table = !plan.steps.front().table;
    EXPECT_FALSE(Inverter(field(), plan, use).is_compiled());
  }
}

TEST_P(InverterTest, TheDefaultsOfEachVendorAreCompiled) {
  constexpr PlanUse kUse = PlanUse::kVariableTime;
  if (!OriginOf({backend(), m(), kUse}).file.empty()) return;
  for (const Vendor vendor : {Vendor::kOther, Vendor::kIntel}) {
    const Inverter inverter(field(), DefaultPlan({backend(), m(), kUse}, vendor), kUse);
    EXPECT_EQ(inverter.is_compiled(), CompilesLike(inverter));
    ExpectInverts(inverter);
  }
}

// Such a step can overlap the one before it, and some back ends have other code for it.
TEST_P(InverterTest, AStepMaySquareTheOlderOfItsValues) {
  Plan plan = BuiltInPlan(backend(), m(), PlanUse::kConstantTime);
  for (PlanStep& step : plan.steps)
    step = {.a = step.a, .b = std::max(step.b, step.a - step.b), .table = true};
  for (const PlanUse use : kUses) ExpectInverts(Inverter(field(), plan, use));
}

TEST_P(InverterTest, EveryWayOfMultiSquaringInverts) {
  Plan plan = BuiltInPlan(backend(), m(), PlanUse::kConstantTime);
  for (PlanStep& step : plan.steps) step.table = false;
  for (const PlanUse use : kUses) ExpectInverts(Inverter(field(), plan, use));
  plan.steps.front().table = plan.steps.back().table = true;
  for (const PlanUse use : kUses) ExpectInverts(Inverter(field(), plan, use));
  for (const MapForm form : kTableForms) {
    plan.block_bits = BlockBits(form);
    ExpectInverts(Inverter(field(), plan, PlanUse::kVariableTime));
  }
}

TEST_P(InverterTest, AZeroInABatchSpoilsNoNeighbour) {
  const size_t words = WordsOf(m());
  testing::Random random(7);
  for (const size_t count : {0, 1, 2, 3, 7, 8, 9, 17, 1023, 1024, 1025, 2055}) {
    std::vector<Words> inputs(count);
    for (Words& input : inputs) {
      if (random() % 5 != 0) input = testing::RandomBits(random, m());
    }
    for (const PlanUse use : {PlanUse::kConstantTime, PlanUse::kLanes}) {
      std::vector<uint64_t> data = testing::ToPacks(inputs, words, 1);
      Inverter::For(backend(), m(), use).InvertBatch(data.data(), data.data(), count);
      const std::vector<Words> inverses = testing::FromPacks(data, words, 1, count);
      for (size_t i = 0; i < count; ++i) {
        const bool zero = inputs[i] == Words{};
        ASSERT_TRUE(FitsField(inverses[i], m()));
        ASSERT_EQ(zero ? inverses[i] : field().Multiply(inputs[i], inverses[i]), Words{{!zero}})
            << i << " of " << count;
      }
    }
  }
}

}  // namespace
}  // namespace curvesum::internal
