// Every method of scalar multiplication, and the rare cases inside their loops.

#include "curvesum/bench/curve/methods.h"

#include "curvesum/curve/internal/halving_method.h"
#include "curvesum/curve/internal/secret_multiply.h"
#include "curvesum/curve/internal/vartime_multiply.h"
#include "curvesum/curve/internal/window_method.h"
#include "curvesum/tests/curve/reference_multiply.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"

namespace curvesum::internal {
namespace {

using bench::Form;

class MethodsTest : public testing::BackendTest {
 protected:
  const PreparedCurve& curve() const {
    return PreparedCurve::For(spec(), backend(), Width::kSingle);
  }
  const ScalarRing& ring() const { return ScalarRing::For(spec()); }
  const AffinePoint& generator() const { return GeneratorOf(spec()); }
  testing::SlowCurve slow_curve() const { return testing::SlowCurve(curve()); }

  ScalarWords RandomScalar() {
    return ring().Reduce(testing::RandomMessages(random_, 1, 80, 80)[0]);
  }
  AffinePoint RandomPoint() { return Expected(generator(), RandomScalar()); }

  AffinePoint Expected(const AffinePoint& p, const ScalarWords& k) const {
    std::string bytes((ring().bits() + 7) / 8, '\0');
    ToBigEndian(k, static_cast<int>(bytes.size()), bytes.data());
    return testing::ReferenceMultiply(spec(), p, bytes);
  }

 private:
  testing::Random random_{9};
};
CURVESUM_TEST_IN(MethodsTest, testing::EveryCurve());

TEST_P(MethodsTest, EveryMethodAgreesWithTheReference) {
  const AffinePoint g = generator();
  const AffinePoint p = RandomPoint();
  const ScalarWords k = RandomScalar();
  const ScalarWords one = {{1}};
  std::vector<bench::Operands> cases = {{k, RandomScalar(), p, RandomPoint()}};
  // The rest differ from that only outside the kernels, whose own rare cases have their tests.
  if (!slow()) {
    cases.insert(cases.end(), {{{}, {}, p, p},
                               {one, ring().Complement(one), g, g},
                               {ring().Complement(one), {{3}}, p, g},
                               {{{2}}, {{2}}, g, g},
                               {k, k, g, g},
                               {k, k, g, -g},
                               {k, k, {}, {}}});
  }
  for (const bench::Method& method : bench::MethodsOf(curve())) {
    const bench::Multiplier multiply = method.make();
    const bool fixed = method.form == Form::kG || method.form == Form::kGPlusLQ;
    const bool single = method.form == Form::kG || method.form == Form::kP;
    for (const bench::Operands& in : cases) {
      EXPECT_EQ(multiply(in), slow_curve().Add(Expected(fixed ? g : in.p, in.k),
                                               single ? AffinePoint{} : Expected(in.q, in.l)))
          << method.name << ", case " << &in - cases.data();
    }
  }
}

TEST_P(MethodsTest, LambdaCoordinatesAddEverySpecialCase) {
  const LambdaCurve group(curve());
  const AffinePoint p = RandomPoint();
  const AffinePoint points[] = {{}, p, -p, RandomPoint()};
  for (const AffinePoint& a : points) {
    LambdaPoint twice = group.Lift(a);
    EXPECT_EQ(group.IsIdentity(twice), a.is_identity());
    group.Double(twice, 1);
    EXPECT_EQ(group.Lower(twice), slow_curve().Add(a, a));
    for (const AffinePoint& b : points) {
      for (const bool negate : {false, true}) {
        const AffinePoint expected = slow_curve().Add(a, negate ? -b : b);
        const LambdaPoint term = group.Lift(b);
        LambdaPoint sum = group.Lift(a);
        group.Add(sum, term, negate);
        EXPECT_EQ(group.Lower(sum), expected);
        if (b.is_identity()) continue;
        sum = group.Lift(a);
        group.Add(sum, group.Normalize({&term, 1})[0], negate);
        EXPECT_EQ(group.Lower(sum), expected);
      }
    }
  }
}

TEST_P(MethodsTest, TheLadderTakesPointsOutsideTheSubgroup) {
  const AffinePoint order_two = {{}, curve().constants().sqrt_b};
  std::vector<AffinePoint> points = {{}, order_two, slow_curve().Add(generator(), order_two)};
  if (spec().cofactor == 4) points.push_back({{{1}}, {}});  // of order 4
  for (const AffinePoint& p : points) {
    for (uint64_t k = 0; k < 9; ++k)
      EXPECT_EQ(MultiplyByLadder(curve(), p, {{k}}, 6), slow_curve().Times(k, p)) << k;
  }
}

TEST_P(MethodsTest, TheCombSurvivesEqualPointsInItsLastAddition) {
  // The last term is d 2^shift G, and equals the sum before it if k is twice that. Such a k has d
  // as its top digit if d is odd and d = floor(n / 2^shift).
  const int shift = (ring().bits() - 1) / kCombBits * kCombBits;
  const ScalarWords d = {{BitsAt(ring().order(), shift, kCombBits)}};
  const ScalarWords k = ring().Multiply(d, ring().PowerOfTwo(shift + 1));
  const Comb comb(curve(), generator());
  for (const ScalarWords& scalar : {k, ring().Complement(k)})
    EXPECT_EQ(comb.Multiply(scalar), Expected(generator(), scalar));
}

// Recoding is the same code on every back end.
class RecodingTest : public MethodsTest {};
CURVESUM_TEST_IN(RecodingTest, [] {
  std::vector<testing::Setting> settings = testing::EveryCurve();
  const Backend fastest = SupportedBackends().back();
  std::erase_if(settings, [&](const testing::Setting& s) { return s.backend != fastest; });
  return settings;
}());

TEST_P(RecodingTest, EveryWidthAgreesWithTheLadder) {
  const LambdaCurve group(curve());
  const AffinePoint p = RandomPoint();
  std::vector<std::pair<ScalarWords, AffinePoint>> cases;
  for (uint64_t i = 1; i <= 24; ++i) {
    const ScalarWords power = ring().PowerOfTwo(static_cast<int>(i) * ring().bits() / 24 - 1);
    const ScalarWords ones = ring().Add(power, ring().Complement({{1}}));
    for (const ScalarWords& k :
         {ScalarWords{{i}}, ring().Complement({{i}}), power, ones, RandomScalar()})
      cases.emplace_back(k, MultiplyByLadder(curve(), p, k, ring().bits()));
  }
  std::optional<HalvingMethod> halving;
  if (curve().constants().trace_a) halving.emplace(group, MapForm::kTable4);
  for (int width = kMinNafWidth; width <= kMaxNafWidth; ++width) {
    for (const Radix radix : {Radix::kTwo, Radix::kTau}) {
      if (radix == Radix::kTau && !group.koblitz()) continue;
      const MapForm form = width % 2 == 0
                               ? FieldKernelsFor(backend(), m(), Width::kLanes).array_form
                               : MapForm::kTable4;
      const WindowMethod method(group, {radix, width, 3, form});
      const WindowMethod::Multiples multiples = method.MultiplesOf(p);
      for (const auto& [k, expected] : cases)
        ASSERT_EQ(group.Lower(WindowMethod::Sum({{method, multiples, k}})), expected) << width;
    }
    if (!halving) continue;
    for (const auto& [k, expected] : cases)
      ASSERT_EQ(group.Lower(halving->Sum(width, {{p, k}})), expected) << width;
  }
}

TEST_P(RecodingTest, DigitsAreSparseAndFew) {
  const auto check = [&](const std::vector<Digit>& digits, int width, int top) {
    int free_from = 0;
    for (const Digit& digit : digits) {
      ASSERT_TRUE(digit.place >= free_from && digit.place <= top) << digit.place;
      ASSERT_TRUE(digit.value % 2 != 0 && digit.index() < DigitCount(width)) << digit.value;
      free_from = digit.place + width;
    }
  };
  for (int width = kMinNafWidth; width <= kMaxNafWidth; ++width) {
    std::optional<TauNaf> tau;
    if (LambdaCurve(curve()).koblitz()) tau.emplace(spec(), curve().constants().trace_a, width);
    for (int i = 0; i < 200; ++i) {
      const ScalarWords k = RandomScalar();
      check(Naf(k, ring().bits(), width), width, ring().bits());
      if (tau) check(tau->Recode(k), width, m() + 4);
    }
  }
}

}  // namespace
}  // namespace curvesum::internal
