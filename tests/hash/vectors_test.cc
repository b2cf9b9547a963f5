// The known answers of tests/vectors that need a whole suite.

#include "curvesum/tests/support/vectors.h"

#include "absl/strings/numbers.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/internal/suite_access.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/tests/support/backends.h"

namespace curvesum {
namespace {

class VectorsTest : public testing::BackendTest {
 protected:
  // Calls check(suite, case) on the cases whose field this back end has.
  template <class Check>
  void ForEachCase(std::string_view file, Check check) {
    const nlohmann::json vectors = testing::Vectors(file);
    int checked = 0;
    for (const nlohmann::json& one : vectors["cases"]) {
      SCOPED_TRACE(one.dump());
      const absl::StatusOr<Suite> suite = Suite::FromName(one.value("suite", Suite().name()));
      ASSERT_TRUE(suite.ok());
      if (!HasField(backend(), internal::SuiteAccess::CurveOf(*suite).m)) continue;
      check(*suite, one);
      ++checked;
    }
    EXPECT_GT(checked, 0);
  }

  static void ExpectDigest(const Multiset& set, const nlohmann::json& one) {
    EXPECT_EQ(set.digest().ToString(), testing::Text(one["digest"]));
    EXPECT_EQ(Digest::Parse(one["digest"].get<std::string>()).value(), set.digest());
  }
};
CURVESUM_TEST_IN(VectorsTest, testing::EveryBackend());

TEST_P(VectorsTest, Multisets) {
  ForEachCase("multiset.json", [](Suite suite, const nlohmann::json& one) {
    for (const bool constant_time : {false, true}) {
      Multiset set =
          Multiset::Create(suite, {.domain = one["domain"], .constant_time = constant_time})
              .value();
      for (const nlohmann::json& element : one["elements"]) {
        int64_t multiplicity = 0;
        ASSERT_TRUE(absl::SimpleAtoi(element[1].get<std::string>(), &multiplicity));
        set.Add(element[0].get<std::string>(), multiplicity);
      }
      ExpectDigest(set, one);
    }
  });
}

TEST_P(VectorsTest, Counting) {
  ForEachCase("counting.json", [](Suite suite, const nlohmann::json& one) {
    Multiset set = Multiset::Create(suite).value();
    for (int i = one["count"]; i >= 1; --i) set.Add(std::to_string(i));
    ExpectDigest(set, one);
  });
}

TEST_P(VectorsTest, EncodedRecords) {
  ForEachCase("records.json", [](Suite suite, const nlohmann::json& one) {
    Multiset set = Multiset::Create(suite).value();
    for (const nlohmann::json& element : one["elements"]) set.Add(testing::Unhex(element));
    ExpectDigest(set, one);
  });
}

TEST_P(VectorsTest, HashToCurve) {
  ForEachCase("hash_to_curve.json", [](Suite suite, const nlohmann::json& one) {
    const CurveHasher hasher = CurveHasher::Create(suite, testing::Text(one["dst"])).value();
    const std::string message = testing::CountingMessage(one["length"]);
    const std::string hashed = testing::Unhex(one["hash_to_curve"]);
    const std::string encoded = testing::Unhex(one["encode_to_curve"]);
    EXPECT_EQ(hasher.HashToCurve(message).Encode(), hashed);
    EXPECT_EQ(hasher.EncodeToCurve(message).Encode(), encoded);
    const std::string_view batch[] = {"", "another", message};
    EXPECT_EQ(hasher.HashToCurveBatch(batch).bytes(2), hashed);
    EXPECT_EQ(hasher.EncodeToCurveBatch(batch).bytes(2), encoded);
  });
}

}  // namespace
}  // namespace curvesum
