#include "curvesum/curve/point.h"

#include "curvesum/tests/support/backends.h"
#include "gmock/gmock.h"

namespace curvesum {
namespace {

using ::testing::HasSubstr;

using PointTest = testing::BackendTest;
CURVESUM_TEST_IN(PointTest, testing::EveryCurve());

TEST_P(PointTest, FormsAGroup) {
  const Curve curve = Curve::FromName(spec().name).value();
  const Point identity(curve);
  const Point g = Point::Generator(curve);
  const Point twice = g.Add(g).value();
  EXPECT_TRUE(identity.is_identity());
  EXPECT_FALSE(g.is_identity());
  EXPECT_NE(g, -g);
  EXPECT_EQ(-identity, identity);
  EXPECT_EQ(g.Add(identity).value(), g);
  EXPECT_EQ(identity.Add(identity).value(), identity);
  EXPECT_EQ(g.Add(-g).value(), identity);
  EXPECT_EQ(twice.Add(-g).value(), g);
  EXPECT_EQ(twice.Add(g)->Add(g).value(), twice.Add(twice).value());

  for (const Point& point : {identity, g, -g, twice}) {
    EXPECT_EQ(Point::Decode(curve, point.Encode()).value(), point);
    const absl::StatusOr<std::string> whole = point.EncodeUncompressed();
    ASSERT_EQ(whole.ok(), curve != Curve());
    if (whole.ok()) {
      EXPECT_EQ(Point::Decode(curve, *whole).value(), point);
    }
  }
  EXPECT_EQ(identity.Encode(), std::string(curve == Curve() ? 32 : 1, '\0'));
  EXPECT_THAT(Point::Decode(curve, g.Encode() + "x").status().message(), HasSubstr("length"));
}

TEST(Point, CurvesDoNotMix) {
  const Point koblitz(Curve::FromName("sect163k1").value());
  const Point random(Curve::FromName("sect163r1").value());
  EXPECT_NE(koblitz, random);
  EXPECT_EQ(koblitz.Add(random).status().message(),
            "cannot combine a sect163k1 point with a sect163r1 one");
}

TEST(Curve, HasSeveralNames) {
  EXPECT_EQ(Curve::All().size(), 15);
  EXPECT_EQ(Curve::FromName("GLS254").value(), Curve());
  EXPECT_EQ(Curve::FromName("b-163")->name(), "sect163r2");
  EXPECT_EQ(Curve::FromName("K-163")->order(),
            std::string("\x04\0\0\0\0\0\0\0\0\0\x02\x01\x08\xa2\xe0\xcc\x0d\x99\xf8\xa5\xef", 21));
  EXPECT_THAT(Curve::FromName("").status().message(), HasSubstr("unknown curve"));
  EXPECT_THAT(Curve::FromName("sect283").status().message(),
              HasSubstr("the nearest are sect283k1, sect283r1"));
}

}  // namespace
}  // namespace curvesum
