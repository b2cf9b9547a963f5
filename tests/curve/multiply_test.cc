// The public functions of scalar multiplication, and points as OpenSSL sees them.

#include "curvesum/curve/multiply.h"

#include "absl/strings/escaping.h"
#include "curvesum/curve/internal/curve_access.h"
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
