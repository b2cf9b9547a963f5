// Answers from crrl, Thomas Pornin's implementation of the GLS254 group.

#include "curvesum/hash/multiset.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/vectors.h"

namespace curvesum {
namespace {

class PublicGls254Test : public testing::BackendTest {
 protected:
  static absl::StatusOr<Digest> Decode(const nlohmann::json& hex) {
    return Digest::FromBytes(Suite(), testing::Unhex(hex));
  }

  static std::string Sum(const std::vector<nlohmann::json>& points) {
    Multiset sum = Multiset::Create(Suite()).value();
    for (const nlohmann::json& point : points) EXPECT_TRUE(sum.Merge(Decode(point).value()).ok());
    return testing::Hex(sum.digest().bytes());
  }

  const nlohmann::json vectors_ = testing::PublicVectors("gls254.json");
};
CURVESUM_TEST_IN(PublicGls254Test, testing::EveryBackend());

TEST_P(PublicGls254Test, ValidPointsDecodeAndEncodeAgain) {
  ASSERT_FALSE(vectors_["valid"].empty());
  for (const nlohmann::json& point : vectors_["valid"])
    EXPECT_EQ(Sum({point}), testing::Text(point));
}

TEST_P(PublicGls254Test, InvalidPointsAreRefused) {
  ASSERT_FALSE(vectors_["invalid"].empty());
  for (const nlohmann::json& point : vectors_["invalid"]) EXPECT_FALSE(Decode(point).ok()) << point;
}

TEST_P(PublicGls254Test, Sums) {
  ASSERT_FALSE(vectors_["sums"].empty());
  for (const nlohmann::json& row : vectors_["sums"]) {
    EXPECT_EQ(Sum({row[0], row[1]}), testing::Text(row[2]));
    EXPECT_EQ(Sum({row[0], row[0]}), testing::Text(row[3]));
    EXPECT_EQ(Sum({row[3], row[1]}), testing::Text(row[4]));
    EXPECT_EQ(Sum({row[2], row[2]}), testing::Text(row[5]));
  }
}

}  // namespace
}  // namespace curvesum
