#include "curvesum/hash/multiset_sum.h"

#include <string>
#include <utility>
#include <vector>

#include "curvesum/hash/multiset.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"
#include "gmock/gmock.h"

namespace curvesum {
namespace {

using ::testing::HasSubstr;

static_assert(sizeof(MultisetSum) <= 192);

class MultisetSumTest : public testing::BackendTest {
 protected:
  static MultisetSum SumOf(std::string_view element, int64_t multiplicity = 1,
                           const MultisetOptions& options = {}) {
    MultisetSum sum = MultisetSum::Create(Suite(), options).value();
    MultisetWorkspace workspace(sum);
    workspace.Add(element, multiplicity);
    workspace.MoveInto(sum);
    return sum;
  }
};
CURVESUM_TEST_IN(MultisetSumTest, testing::EveryBackend());

TEST_P(MultisetSumTest, PartsFromOneWorkspaceMergeToTheWhole) {
  testing::Random random(1);
  const std::vector<std::string> elements = testing::RandomMessages(random, 1500, 0, 70);
  const std::vector<std::string_view> views = testing::Views(elements);
  Multiset whole = Multiset::Create(Suite(), {.domain = "d"}).value();
  whole.AddAll(views);

  MultisetSum total = MultisetSum::Create(Suite(), {.domain = "d"}).value();
  MultisetWorkspace workspace(total);
  std::span<const std::string_view> rest = views;
  for (const size_t count : {0, 1, 1100, 0, 399}) {
    workspace.AddAll(rest.first(count));
    rest = rest.subspan(count);
    MultisetSum part = total.Empty();
    workspace.MoveInto(part);
    ASSERT_TRUE(total.Merge(part).ok());
  }
  EXPECT_EQ(total.digest(), whole.digest());
}

TEST_P(MultisetSumTest, MergesWithItself) {
  MultisetSum sum = SumOf("a");
  ASSERT_TRUE(sum.Merge(sum).ok());
  EXPECT_EQ(sum.digest(), SumOf("a", 2).digest());
  ASSERT_TRUE(sum.Subtract(sum).ok());
  EXPECT_EQ(sum.digest(), sum.Empty().digest());
}

TEST_P(MultisetSumTest, SumsAndDigestsMergeAlike) {
  MultisetSum sum = SumOf("a", 7);
  ASSERT_TRUE(sum.Subtract(SumOf("a", 2, {.constant_time = true})).ok());
  ASSERT_TRUE(sum.Subtract(SumOf("a", 3).digest()).ok());
  ASSERT_TRUE(sum.Merge(SumOf("a", 9).digest()).ok());
  EXPECT_EQ(sum.digest(), SumOf("a", 11).digest());
}

TEST_P(MultisetSumTest, AnotherSuiteOrDomainChangesNothing) {
  MultisetSum sum = SumOf("a");
  const MultisetSum other = MultisetSum::Create(*Suite::FromName("gls254-sha256")).value();
  EXPECT_THAT(sum.Merge(other).message(), HasSubstr("gls254-sha256"));
  EXPECT_THAT(sum.Subtract(other.digest()).message(), HasSubstr("gls254-sha256"));
  EXPECT_THAT(sum.Subtract(SumOf("b", 1, {.domain = "d"})).message(), HasSubstr("domains"));
  EXPECT_EQ(sum.digest(), SumOf("a").digest());
}

TEST_P(MultisetSumTest, AMovedWorkspaceKeepsItsElementsAndOutlivesItsSum) {
  MultisetWorkspace first(SumOf("not taken over"));
  first.Remove("a", 2);
  MultisetWorkspace second(SumOf("", 1, {.domain = "d"}));
  second.Add("dropped");
  second = std::move(first);
  MultisetSum sum = SumOf("a", 5);
  second.MoveInto(sum);
  EXPECT_EQ(sum.digest(), SumOf("a", 3).digest());
}

}  // namespace
}  // namespace curvesum
