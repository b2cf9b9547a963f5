#include "curvesum/field/internal/field.h"
#include "curvesum/field/internal/linear_map.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"

namespace curvesum::internal {
namespace {

using testing::SlowMultiply;

class FieldTest : public testing::BackendTest {
 protected:
  Field field() const { return {backend(), m()}; }
  Words Reduced(const Words& value) const { return SlowMultiply(m(), Monomial(0), value); }

  // Kernels also take elements whose spare bits are set.
  std::vector<Words> Inputs(uint64_t seed) const {
    std::vector<Words> inputs = testing::SampleElements(m(), 16);
    testing::Random random(seed);
    for (int i = 0; i < 54; ++i) inputs.push_back(testing::RandomBits(random, 64 * WordsOf(m())));
    std::fill_n(inputs.emplace_back().word, WordsOf(m()), ~uint64_t{0});
    return inputs;
  }

  // Runs `kernel(kernels, a, b, packs)` at both widths, and compares what it leaves in a.
  template <class Kernel, class Expected>
  void Compare(Kernel kernel, Expected expected) {
    const std::vector<Words> a = Inputs(1);
    const std::vector<Words> b = Inputs(2);
    for (const Width width : {Width::kSingle, Width::kLanes}) {
      const FieldKernels& kernels = FieldKernelsFor(backend(), m(), width);
      std::vector<uint64_t> packed = testing::ToPacks(a, WordsOf(m()), kernels.lanes);
      kernel(kernels, packed.data(), testing::ToPacks(b, WordsOf(m()), kernels.lanes).data(),
             packed.size() / WordsOf(m()) / kernels.lanes);
      const std::vector<Words> results =
          testing::FromPacks(packed, WordsOf(m()), kernels.lanes, a.size());
      for (size_t i = 0; i < a.size(); ++i) {
        ASSERT_EQ(results[i], expected(Reduced(a[i]), Reduced(b[i])))
            << i << " of " << kernels.lanes << " lanes";
      }
    }
  }
};
CURVESUM_TEST_IN(FieldTest, testing::EveryField());

TEST_P(FieldTest, Multiplies) {
  Compare([](const FieldKernels& k, uint64_t* a, const uint64_t* b,
             size_t packs) { k.multiply(a, b, a, packs); },
          [&](const Words& a, const Words& b) { return SlowMultiply(m(), a, b); });
}

TEST_P(FieldTest, Squares) {
  Compare([](const FieldKernels& k, uint64_t* a, const uint64_t*,
             size_t packs) { k.square(a, 1, a, packs); },
          [&](const Words& a, const Words&) { return SlowMultiply(m(), a, a); });
}

TEST_P(FieldTest, ReducesASumOfProductsOnce) {
  Compare([](const FieldKernels& k, uint64_t* a, const uint64_t* b,
             size_t packs) { k.multiply_add_square(a, b, b, a, packs); },
          [&](const Words& a, const Words& b) { return SlowMultiply(m(), a ^ b, b); });
}

TEST_P(FieldTest, SquaringMTimesChangesNothing) {
  Compare([&](const FieldKernels& k, uint64_t* a, const uint64_t*,
              size_t packs) { k.square(a, m(), a, packs); },
          [](const Words& a, const Words&) { return a; });
}

TEST_P(FieldTest, MatricesAgreeWithRepeatedSquaring) {
  const LinearMap map = LinearMap::MultiSquare(field(), 21);
  Compare([&](const FieldKernels& k, uint64_t* a, const uint64_t*,
              size_t packs) { k.apply_matrix(map.Store(k.array_form).data(), a, packs); },
          [&](const Words& a, const Words&) { return field().Square(a, 21); });
}

TEST_P(FieldTest, TablesAgreeWithRepeatedSquaring) {
  const LinearMap map = LinearMap::MultiSquare(field(), 21);
  for (const MapForm form : kTableForms) {
    const MapMemory table = map.Store(form);
    for (const Words& input : Inputs(1)) {
      Words result = input;
      FieldKernelsFor(backend(), m(), Width::kSingle).apply_table(form, table.data(), result.word);
      ASSERT_EQ(result, field().Square(input, 21)) << "blocks of " << BlockBits(form);
    }
  }
}

TEST_P(FieldTest, SquareRootUndoesSquaring) {
  for (const Words& a : Inputs(1)) EXPECT_EQ(field().Square(field().SquareRoot(a)), Reduced(a));
}

TEST_P(FieldTest, TraceAndHalfTraceFollowTheirDefinitions) {
  const std::vector<Words> inputs = Inputs(1);
  const FieldKernels& kernels = FieldKernelsFor(backend(), m(), Width::kLanes);
  std::vector<uint64_t> traces(inputs.size() + kMaxLanes);
  kernels.trace(testing::ToPacks(inputs, WordsOf(m()), kernels.lanes).data(), traces.data(),
                (inputs.size() + kernels.lanes - 1) / kernels.lanes);
  for (size_t i = 0; i < inputs.size(); ++i) {
    Words trace;
    Words half_trace;
    Words power = Reduced(inputs[i]);
    for (int k = 0; k < m(); ++k, power = field().Square(power)) {
      trace = trace ^ power;
      if (k % 2 == 0) half_trace = half_trace ^ power;
    }
    EXPECT_EQ(Words{{field().Trace(inputs[i])}}, trace);
    EXPECT_EQ(Words{{traces[i]}}, trace);
    EXPECT_EQ(field().HalfTrace(inputs[i]), half_trace);
  }
}

}  // namespace
}  // namespace curvesum::internal
