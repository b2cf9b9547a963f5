// The public functions of scalar multiplication, and points as OpenSSL sees them.

#include "curvesum/curve/multiply.h"

#include "absl/strings/escaping.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/secret_multiply.h"
#include "curvesum/field/internal/check.h"
#include "curvesum/tests/curve/reference_multiply.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"

namespace curvesum {
namespace {

using bench::OpenSslCurve;
using internal::CurveAccess;

class MultiplyTest : public testing::BackendTest {
 protected:
  Curve curve() const { return CurveAccess::CurveOf(spec()); }
  Point Generator() const { return Point::Generator(curve()); }

  std::string RandomScalar(size_t size = 0) {
    if (size == 0) size = curve().order().size();
    return testing::RandomMessages(random_, 1, size, size)[0];
  }
  Point RandomPoint() { return Expected(Generator(), RandomScalar()); }

  // No order ends in a byte that would carry.
  std::string OrderPlus(int offset) const {
    std::string n = curve().order();
    n.back() = static_cast<char>(n.back() + offset);
    return n;
  }

  std::vector<std::string> Scalars() {
    const size_t size = curve().order().size();
    std::vector<std::string> scalars = {"",
                                        std::string(1, '\0'),
                                        "\1",
                                        "\2",
                                        OrderPlus(-1),
                                        OrderPlus(0),
                                        OrderPlus(1),
                                        std::string(size, '\xff'),
                                        RandomScalar(2 * size + 1)};
    for (int i = 0; i < (slow() ? 1 : 8); ++i) scalars.push_back(RandomScalar());
    return scalars;
  }

  Point Expected(const Point& p, std::string_view k) const {
    return CurveAccess::PointOf(
        curve(), testing::ReferenceMultiply(spec(), CurveAccess::CoordinatesOf(p), k));
  }

 private:
  testing::Random random_{4};
};
CURVESUM_TEST_IN(MultiplyTest, testing::EveryCurve());

TEST_P(MultiplyTest, MultipliesAPoint) {
  const Point p = RandomPoint();
  for (const std::string& k : Scalars()) {
    SCOPED_TRACE(absl::BytesToHexString(k));
    EXPECT_EQ(Multiply(p, k).value(), Expected(p, k));
    EXPECT_EQ(MultiplyVartime(p, k).value(), Expected(p, k));
  }
}

TEST_P(MultiplyTest, MultipliesTheGenerator) {
  for (const std::string& k : Scalars()) {
    SCOPED_TRACE(absl::BytesToHexString(k));
    EXPECT_EQ(MultiplyGenerator(curve(), k).value(), Expected(Generator(), k));
    EXPECT_EQ(MultiplyGeneratorVartime(curve(), k).value(), Expected(Generator(), k));
  }
}

TEST_P(MultiplyTest, MultipliesTheIdentity) {
  const Point identity(curve());
  for (const std::string& k : {std::string(), std::string("\1"), OrderPlus(-1), RandomScalar()}) {
    EXPECT_EQ(Multiply(identity, k).value(), identity);
    EXPECT_EQ(MultiplyVartime(identity, k).value(), identity);
  }
}

TEST_P(MultiplyTest, AddsTwoProducts) {
  const Point g = Generator();
  const Point p = RandomPoint();
  const Point identity(curve());
  const std::string k = RandomScalar();
  const std::string l = RandomScalar(100);
  const auto check = [&](std::string_view a, const Point& first, std::string_view b,
                         const Point& second) {
    EXPECT_EQ(MultiplyDoubleVartime(a, first, b, second).value(),
              Expected(first, a).Add(Expected(second, b)).value());
  };
  check(k, p, l, RandomPoint());
  for (const Point& first : {g, p}) {
    check(k, first, l, p);
    check(k, p, l, first);
    // Equal scalars make equal or opposite points meet.
    check(k, first, k, first);
    check(k, first, k, -first);
    check("\1", first, OrderPlus(-1), first);
    check("", first, "", p);
    check(k, first, l, identity);
    check(k, identity, l, first);
  }
}

TEST_P(MultiplyTest, TakesScalarsUpToTheLimit) {
  const std::string longest = RandomScalar(kMaxScalarBytes);
  EXPECT_EQ(MultiplyGenerator(curve(), longest).value(), Expected(Generator(), longest));

  const std::string over = longest + '\0';
  const Point g = Generator();
  for (const auto& [result, name] :
       {std::pair{Multiply(g, over), "the scalar"},
        {MultiplyGenerator(curve(), over), "the scalar"},
        {MultiplyVartime(g, over), "the scalar"},
        {MultiplyGeneratorVartime(curve(), over), "the scalar"},
        {MultiplyDoubleVartime(over, g, "", g), "the first scalar"},
        {MultiplyDoubleVartime("", g, over, g), "the second scalar"}}) {
    EXPECT_EQ(result.status(), absl::InvalidArgumentError(
                                   std::string(name) + " has 1025 bytes, over the limit of 1024"));
  }
}

// Those of gls254 include scalars with a half of zero, of one, or of nearly 2^127, once they are
// scaled for doubling or for halving. The small ones make the last addition exceptional.
std::vector<Scalar> EdgeScalars(Curve curve) {
  const auto of = [&](std::string_view hex) {
    std::string bytes;
    CURVESUM_CHECK(absl::HexStringToBytes(hex, &bytes));
    return Scalar::Reduce(curve, bytes);
  };
  std::vector<Scalar> parts = {of(""), of("01"), -of("01"), of("02"), -of("02")};
  if (curve != Curve()) return parts;
  const Scalar e = of("40000000000000009c668c30c05a9969");
  const Scalar f = of("3fffffffffffffff639973cf3fa56696");
  const Scalar i = -*e.Multiply(f.Inverse());
  const Scalar power = of("40000000000000000000000000000000");
  parts.insert(parts.end(), {of("06"), -of("06"), power, -*power.Add(power), *e.Add(f), -e});
  std::vector<Scalar> scalars;
  for (const Scalar& a : parts) {
    for (const Scalar& b : parts) {
      scalars.push_back(*a.Add(*b.Multiply(i))->Multiply(of("01").Add(i)->Inverse()));
      scalars.push_back(*scalars.back().Multiply(power.Inverse()));
    }
  }
  return scalars;
}

TEST_P(MultiplyTest, MultipliesABatchByEdgeScalars) {
  std::vector<Scalar> scalars = EdgeScalars(curve());
  const Point p = RandomPoint();
  std::vector<Point> points(scalars.size(), p);
  for (const Point& other : {Point(curve()), -p, Generator()}) {
    points.insert(points.begin() + 1, other);
    scalars.insert(scalars.begin() + 1, Scalar::Reduce(curve(), RandomScalar()));
  }
  const PointBatch products = *MultiplyBatch(*PointBatch::Of(curve(), points), scalars);
  for (size_t i = 0; i < points.size(); i += slow() && curve() == Curve() ? 7 : 1) {
    SCOPED_TRACE(absl::BytesToHexString(scalars[i].Encode()));
    // OpenSSL does not have gls254, whose ladder has been compared with plain arithmetic.
    const Point expected =
        curve() != Curve() ? Expected(points[i], scalars[i].Encode())
                           : CurveAccess::PointOf(
                                 curve(), MultiplyByLadder(CurveAccess::Prepare(curve()),
                                                           CurveAccess::CoordinatesOf(points[i]),
                                                           CurveAccess::WordsOf(scalars[i]), 254));
    EXPECT_EQ(products[i], expected);
    EXPECT_EQ(products.bytes(i), expected.Encode());
    EXPECT_EQ(*Times(scalars[i], points[i]), expected);
  }
}

// Take a small multiple of the Gaussian prime, and negate the digits of one term of the last
// addition. The two terms are then equal. These are all such scalars that Split spells that way,
// for a point that takes one, two and four places of a vector.
TEST_P(MultiplyTest, AddsEqualPointsLast) {
  if (curve() != Curve()) return;
  const Point p = RandomPoint();
  for (const std::string_view hex :
       {"0fcda1a01ea979273eb17bb46c7fc931fec5140519a8aa4afa4b2c7c1f095f2f",
        "0971d521298a540be5fffc4834ea8cf62583878f1f5d36b2e99a7d0b534cee5a",
        "18b4233971dd140751b7c96c080be5db44011786363a3b9848883b5d91ef626e",
        "12208320f796dfb9b7711c7f89318eba47ffeb8bc2951d4839896ddeb0506802"}) {
    std::string k;
    ASSERT_TRUE(absl::HexStringToBytes(hex, &k));
    const Point expected = Expected(p, k);
    // An identity or a zero scalar beside it must do no harm.
    const Point points[] = {p, Point(), p};
    const Scalar scalars[] = {Scalar::Reduce(curve(), k), Scalar::Reduce(curve(), k), Scalar()};
    for (size_t count = 1; count <= 3; ++count) {
      const PointBatch products =
          *MultiplyBatch(*PointBatch::Of(curve(), {points, count}), {scalars, count});
      for (size_t i = 0; i < count; ++i)
        EXPECT_EQ(products[i], i == 0 ? expected : Point()) << hex << ", " << i << " of " << count;
    }
  }
}

TEST_P(MultiplyTest, TakesBatchesOfAnySize) {
  std::vector<size_t> sizes = {0, 1, 2, 3, 9};
  const bool quick = !slow() && m() <= 163;
  if (quick)
    sizes.insert(sizes.end(),
                 {4, 5, 6, 7, 8, 15, 16, 17, 25, 63, 64, 65, 255, 256, 257, 1023, 1024, 1025});
  if (quick && curve() == Curve()) sizes.push_back(4097);
  // Point i is r_i G, so every answer is a multiple of the generator.
  const Scalar key = Scalar::Reduce(curve(), RandomScalar());
  std::vector<Scalar> scalars;
  std::vector<Point> points;
  std::string by_key;
  std::string by_each;
  Scalar total(curve());
  std::ranges::sort(sizes);
  for (const size_t size : sizes) {
    SCOPED_TRACE(size);
    while (points.size() < size) {
      const Scalar r = Scalar::Reduce(curve(), RandomScalar());
      scalars.push_back(Scalar::Reduce(curve(), RandomScalar()));
      points.push_back(*TimesGenerator(r));
      by_key += TimesGenerator(*r.Multiply(key))->Encode();
      by_each += TimesGenerator(*r.Multiply(scalars.back()))->Encode();
      total = *total.Add(*r.Multiply(scalars.back()));
    }
    const PointBatch batch =
        *PointBatch::Decode(curve(), PointBatch::Of(curve(), points)->packed());
    ASSERT_EQ(batch.size(), size);
    EXPECT_TRUE(MultiplyBatch(batch, key)->packed() == by_key);
    EXPECT_TRUE(MultiplyBatch(batch, scalars)->packed() == by_each);
    EXPECT_EQ(*SumOfProductsVartime(batch, scalars), *TimesGenerator(total));
  }
}

TEST_P(MultiplyTest, SumsProductsThatMeetOrCancel) {
  const Point p = RandomPoint();
  const Scalar k = Scalar::Reduce(curve(), RandomScalar());
  const Scalar zero(curve());
  const Scalar minus_one = -Scalar::Reduce(curve(), "\1");
  // A short sum has a method of its own.
  for (const int rounds : {0, 1, 4}) {
    std::vector<Point> points = {p, Point(curve()), p, p};
    std::vector<Scalar> scalars = {minus_one, k, k, -k};
    for (int i = 0; i < rounds; ++i) {
      points.insert(points.end(), {p, p, -p, p, p});
      scalars.insert(scalars.end(), {k, k, k, zero, -k});
    }
    const PointBatch batch = *PointBatch::Of(curve(), points);
    EXPECT_EQ(*SumOfProductsVartime(batch, scalars), -p);
    EXPECT_EQ(*SumOfProductsVartime(batch, std::vector(points.size(), zero)), Point(curve()));
    EXPECT_EQ((*PointBatch::Decode(curve(), batch.packed()))[1], Point(curve()));
  }
}

TEST_P(MultiplyTest, ScalarsFormAField) {
  const Scalar one = Scalar::Reduce(curve(), OrderPlus(1));
  const Scalar a = *Scalar::Random(curve());
  const Scalar b = Scalar::Reduce(curve(), RandomScalar(200));
  EXPECT_NE(a, *Scalar::Random(curve()));
  EXPECT_EQ(*a.Multiply(a.Inverse()), one);
  EXPECT_TRUE(a.Add(-a)->is_zero() && Scalar(curve()).Inverse().is_zero() &&
              (-Scalar(curve())).is_zero());
  EXPECT_EQ(*TimesGenerator(*a.Multiply(b)), Expected(*TimesGenerator(a), b.Encode()));
  EXPECT_EQ(*Scalar::Decode(curve(), OrderPlus(-1)), -one);
  EXPECT_EQ((-one).Encode(), OrderPlus(-1));
  for (const std::string& bad :
       {OrderPlus(0), OrderPlus(1), std::string("\1"), '\0' + one.Encode()})
    EXPECT_FALSE(Scalar::Decode(curve(), bad).ok());
}

TEST(MultiplyBatch, RefusesOtherCurvesAndCounts) {
  const Curve other = *Curve::FromName("K-233");
  const Point points[] = {Point(), Point(other)};
  EXPECT_EQ(PointBatch::Of(Curve(), points).status().message(),
            "point 1: cannot combine a gls254 batch with a sect233k1 point");
  const PointBatch batch = *PointBatch::Of(Curve(), std::span(points).first(1));
  EXPECT_FALSE(MultiplyBatch(batch, Scalar(other)).ok());
  EXPECT_FALSE(Times(Scalar(other), Point()).ok());
  EXPECT_FALSE(Scalar().Add(Scalar(other)).ok());
  EXPECT_EQ(MultiplyBatch(batch, std::vector<Scalar>(2)).status().message(),
            "there are 2 scalars for 1 points");
  EXPECT_FALSE(SumOfProductsVartime(batch, {}).ok());
}

class OpenSslTest : public MultiplyTest {};
CURVESUM_TEST_IN(OpenSslTest, [] {
  std::vector<testing::Setting> settings = testing::EveryCurve();
  std::erase_if(settings, [](const testing::Setting& s) { return s.curve->quadratic(); });
  return settings;
}());

TEST_P(OpenSslTest, EachParsesThePointsOfTheOther) {
  const OpenSslCurve peer(spec().name);
  for (const std::string& k : Scalars()) {
    SCOPED_TRACE(absl::BytesToHexString(k));
    const Point ours = MultiplyGenerator(curve(), k).value();
    const OpenSslCurve::Point theirs = peer.Multiply(peer.Generator(), OpenSslCurve::NumberOf(k));
    const std::string compressed = peer.Encode(theirs, POINT_CONVERSION_COMPRESSED);
    const std::string whole = peer.Encode(theirs, POINT_CONVERSION_UNCOMPRESSED);
    EXPECT_EQ(Point::Decode(curve(), compressed).value(), ours);
    EXPECT_EQ(Point::Decode(curve(), whole).value(), ours);
    EXPECT_EQ(peer.Encode(peer.Decode(ours.Encode()), POINT_CONVERSION_UNCOMPRESSED), whole);
    EXPECT_EQ(
        peer.Encode(peer.Decode(ours.EncodeUncompressed().value()), POINT_CONVERSION_COMPRESSED),
        compressed);
  }
}

TEST_P(OpenSslTest, SumsAgree) {
  const OpenSslCurve peer(spec().name);
  const Point p = RandomPoint();
  const Point points[] = {Point(curve()), p, -p, RandomPoint()};
  for (const Point& a : points) {
    for (const Point& b : points) {
      EXPECT_EQ(a.Add(b)->Encode(),
                peer.Encode(peer.Add(peer.Decode(a.Encode()), peer.Decode(b.Encode())),
                            POINT_CONVERSION_COMPRESSED));
    }
  }
}

TEST(MultiplyDoubleTest, RefusesPointsOfTwoCurves) {
  const Point other = Point::Generator(Curve::FromName("K-233").value());
  EXPECT_EQ(MultiplyDoubleVartime("\1", Point(), "\1", other).status(),
            absl::InvalidArgumentError("cannot combine a gls254 point with a sect233k1 one"));
}

}  // namespace
}  // namespace curvesum
