// The known answers of tests/vectors that need a whole suite.

#include "curvesum/tests/support/vectors.h"

#include "absl/strings/numbers.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/point_bytes.h"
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
      if (!suite.ok()) continue;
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
    Multiset set = Multiset::Create(suite, {.domain = one["domain"]}).value();
    for (const nlohmann::json& element : one["elements"]) {
      int64_t multiplicity = 0;
      ASSERT_TRUE(absl::SimpleAtoi(element[1].get<std::string>(), &multiplicity));
      set.Add(element[0].get<std::string>(), multiplicity);
    }
    ExpectDigest(set, one);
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
  using internal::Width;
  ForEachCase("hash_to_curve.json", [&](Suite suite, const nlohmann::json& one) {
    const internal::CurveSpec& spec = internal::SuiteAccess::CurveOf(suite);
    const std::string message = testing::CountingMessage(one["length"]);
    const std::string_view view = message;
    for (const size_t pieces : {1, 2}) {
      for (const Width width : {Width::kSingle, Width::kLanes}) {
        const auto expander =
            internal::Expander::Create(internal::SuiteAccess::HashOf(suite), backend(),
                                       one["dst"].get<std::string>(), pieces * spec.bytes());
        std::vector<uint64_t> uniform(internal::kMaxLanes * expander->words());
        expander->Expand({&view, 1}, width, uniform.data());
        internal::PointArray point(internal::Curve::For(spec, backend(), width),
                                   internal::Timing::kConstant);
        point.AssignMapped(uniform.data(), expander->words(), pieces, 1);
        point.MultiplyByCofactor();
        EXPECT_EQ(
            testing::Hex(EncodePoint(point.curve().WithWidth(Width::kSingle), point.TakeSum())),
            testing::Text(one[pieces == 1 ? "encode_to_curve" : "hash_to_curve"]));
      }
    }
  });
}

}  // namespace
}  // namespace curvesum
