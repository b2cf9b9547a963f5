// What must hold in every suite.

#include <set>

#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/invert/internal/kernels.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"
#include "gmock/gmock.h"

namespace curvesum {
namespace {

using ::testing::HasSubstr;

class SuitesTest : public testing::BackendTest {
 protected:
  // The curve's blake3 suite, and one of its others.
  std::vector<Suite> Suites() const {
    const std::string curve(spec().name);
    return {Suite::FromName(curve + "-blake3").value(),
            Suite::FromName(curve + (curve.ends_with("k1") ? "-sha256" : "-sha512")).value()};
  }

  testing::Random random_{15};
};
CURVESUM_TEST_IN(SuitesTest, testing::EveryCurve());

TEST_P(SuitesTest, BatchesAgreeWithSingleMessages) {
  for (const Suite suite : Suites()) {
    const CurveHasher hasher = CurveHasher::Create(suite, "test").value();
    for (const size_t count : {0, 1, 2, 3, 9, slow() ? 17 : 515}) {
      const std::vector<std::string> messages = testing::RandomMessages(random_, count, 0, 150);
      const PointBatch hashed = hasher.HashToCurveBatch(testing::Views(messages));
      const PointBatch encoded = hasher.EncodeToCurveBatch(testing::Views(messages));
      ASSERT_EQ(hashed.size(), count);
      ASSERT_EQ(encoded.size(), count);
      for (size_t i = 0; i < count; ++i) {
        if (i > 9 && (i + 3) % 256 > 5) continue;
        EXPECT_EQ(hashed[i], hasher.HashToCurve(messages[i])) << i;
        EXPECT_EQ(encoded[i], hasher.EncodeToCurve(messages[i])) << i;
        EXPECT_EQ(Point::Decode(suite.curve(), hashed.bytes(i)).value(), hashed[i]) << i;
        EXPECT_EQ(encoded.bytes(i), encoded[i].Encode()) << i;
      }
    }
  }
}

TEST_P(SuitesTest, RunningSumsDoubleAndCancelInEitherTiming) {
  const std::vector<std::string> elements = testing::RandomMessages(
      random_, slow() ? internal::kMaxBatch / 4 + 2 : internal::kMaxBatch, 0, 40);
  const Suite suite = Suites()[0];
  Multiset once = Multiset::Create(suite).value();
  once.AddAll(testing::Views(elements));
  for (const bool constant_time : {false, true}) {
    Multiset set = Multiset::Create(suite, {.constant_time = constant_time}).value();
    set.AddAll(testing::Views(elements));
    set.AddAll(testing::Views(elements));
    for (const std::string& element : elements) set.Remove(element, 2);
    set.AddAll(testing::Views(elements));
    EXPECT_EQ(set.digest(), once.digest());
  }
}

TEST(Suite, Names) {
  const auto full = [](std::string_view name) { return Suite::FromName(name)->name(); };
  EXPECT_EQ(Suite().name(), "gls254-blake3");
  EXPECT_EQ(full("gls254"), "gls254-blake3");
  EXPECT_EQ(full("K-283"), "sect283k1-blake3");
  EXPECT_EQ(full("b-233-SHA256"), "sect233r1-sha256");
  EXPECT_EQ(full("sect409k1"), "sect409k1-sha512");
  EXPECT_EQ(full("B-571"), "sect571r1-sha512");
  std::set<std::string> names;
  for (const Suite suite : Suite::All()) {
    EXPECT_EQ(Suite::FromName(suite.name()).value(), suite);
    names.insert(suite.name());
  }
  EXPECT_EQ(names.size(), 45);
  for (const char* bad : {"", "-blake3", "gls254-", "blake3", " gls254"})
    EXPECT_FALSE(Suite::FromName(bad).ok()) << bad;
  EXPECT_THAT(Suite::FromName("gls254-blake2").status().message(),
              HasSubstr("the nearest are gls254-blake3, "));
  for (const char* prime : {"P-256", "P256_XMD:SHA-256_SSWU_RO_", "secp256k1", "ristretto255"})
    EXPECT_THAT(Suite::FromName(prime).status().message(), HasSubstr("prime curves are not"));
  EXPECT_THAT(Suite::FromName("sha256").status().message(), HasSubstr("are gls254-sha256, "));
  EXPECT_LT(Suite::FromName(std::string(100000, 'x')).status().message().size(), 200);
}

TEST(Suite, SecurityIsTheLesserOfCurveAndHash) {
  for (const auto& [name, bits] : {std::pair{"gls254-sha512", 126},
                                   {"sect163k1", 77},
                                   {"sect163r1", 81},
                                   {"sect193r1", 96},
                                   {"sect233k1", 111},
                                   {"sect571r1-blake3", 128},
                                   {"sect571r1", 256}}) {
    EXPECT_EQ(Suite::FromName(name)->security_bits(), bits) << name;
  }
}

TEST(Suite, DigestsOfDifferentSuitesNeverCombine) {
  Multiset set = Multiset::Create(Suite()).value();
  set.Add("a");
  const Digest before = set.digest();
  Multiset other = Multiset::Create(Suite::FromName("gls254-sha256").value()).value();
  other.Add("b");
  EXPECT_THAT(set.Merge(other.digest()).message(), HasSubstr("gls254-sha256"));
  EXPECT_FALSE(set.Subtract(other.digest()).ok());
  EXPECT_EQ(set.digest(), before);
}

TEST(Suite, DigestsAreNeverUncompressed) {
  const Suite suite = Suite::FromName("K-233").value();
  const Point point = Point::Generator(suite.curve());
  EXPECT_TRUE(Digest::FromBytes(suite, point.Encode()).ok());
  EXPECT_THAT(Digest::FromBytes(suite, point.EncodeUncompressed().value()).status().message(),
              HasSubstr("uncompressed"));
}

TEST(CurveHasher, RefusesBadTags) {
  const auto complaint = [](std::string_view dst) {
    return std::string(CurveHasher::Create(Suite(), dst).status().message());
  };
  EXPECT_THAT(complaint(""), HasSubstr("has 0 bytes"));
  EXPECT_THAT(complaint(std::string(256, 't')), HasSubstr("has 256 bytes"));
  EXPECT_THAT(complaint("CURVESUM-V01-MULTISET-gls254-blake3:"), HasSubstr("reserved"));
  EXPECT_EQ(complaint("CURVESUM"), "");
}

}  // namespace
}  // namespace curvesum
