#include "curvesum/hash/multiset.h"

#include <algorithm>
#include <thread>

#include "curvesum/invert/internal/kernels.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"
#include "gmock/gmock.h"

namespace curvesum {
namespace {

using internal::kMaxBatch;
using ::testing::HasSubstr;
using testing::RandomMessages;
using testing::Views;

class MultisetTest : public testing::BackendTest {
 protected:
  static Multiset Empty() { return Multiset::Create(Suite()).value(); }

  static Digest DigestOf(std::span<const std::string> elements) {
    Multiset set = Empty();
    set.AddAll(Views(elements));
    return set.digest();
  }

  static Digest DigestOf(std::string_view element, int64_t multiplicity) {
    Multiset set = Empty();
    set.Add(element, multiplicity);
    return set.digest();
  }

  testing::Random random_{2026};
};
CURVESUM_TEST_IN(MultisetTest, testing::EveryBackend());

TEST_P(MultisetTest, BatchSizeAndBackEndDoNotMatter) {
  const std::vector<std::string> elements = RandomMessages(random_, 2 * kMaxBatch + 24, 0, 70);
  Multiset one_at_a_time = [] {
    const internal::ScopedBackend portable(internal::Backend::portable);
    return Empty();
  }();
  for (size_t size = 0; size < elements.size(); one_at_a_time.Add(elements[size++])) {
    const Digest expected = one_at_a_time.digest();
    const size_t past = (size + 9) % kMaxBatch;
    if (size > 66 && past > 18 && (size + 1) % (kMaxBatch / 4) > 2) continue;
    ASSERT_EQ(DigestOf(std::span(elements).first(size)), expected) << size;
  }
}

TEST_P(MultisetTest, OrderAndTheCutsBetweenCallsDoNotMatter) {
  std::vector<std::string> elements = RandomMessages(random_, 3000, 0, 300);
  const Digest expected = DigestOf(elements);
  for (int round = 0; round < 3; ++round) {
    std::ranges::shuffle(elements, random_);
    Multiset set = Empty();
    for (std::span<const std::string> rest = elements; !rest.empty();) {
      const size_t count = std::min<size_t>(rest.size(), random_() % 700);
      if (random_() % 2 == 0) {
        set.AddAll(Views(rest.first(count)));
      } else {
        for (const std::string& element : rest.first(count)) set.Add(element);
      }
      rest = rest.subspan(count);
    }
    EXPECT_EQ(set.digest(), expected);
  }
}

// A batch adds each point of its first half to one of its second, by a formula for distinct points.
TEST_P(MultisetTest, AnElementMayMeetItselfAnywhereInABatch) {
  for (const size_t place : {size_t{0}, size_t{5}, kMaxBatch / 2 - 1}) {
    std::vector<std::string> elements = RandomMessages(random_, kMaxBatch, 8, 40);
    elements[place + kMaxBatch / 2] = elements[place];
    const Digest meeting = DigestOf(elements);
    std::swap(elements[place], elements[place ^ 1]);
    EXPECT_EQ(DigestOf(elements), meeting) << place;
  }
}

TEST_P(MultisetTest, KeepsNoReferenceToAnElement) {
  const std::vector<std::string> elements = RandomMessages(random_, 12, 0, 400000);
  Multiset set = Empty();
  Multiset merged = Empty();
  for (std::string element : elements) {
    ASSERT_TRUE(merged.Merge(DigestOf(element, -3)).ok());
    set.Remove(element, 3);
    std::ranges::fill(element, 'x');
  }
  EXPECT_EQ(set.digest(), merged.digest());
}

TEST_P(MultisetTest, RemovalUndoesAddition) {
  const std::vector<std::string> elements = RandomMessages(random_, 1024, 0, 40);
  Multiset set = Empty();
  set.Add("kept");
  set.AddAll(Views(elements));
  EXPECT_NE(set.digest(), DigestOf("kept", 1));
  for (const std::string& element : elements) set.Remove(element);
  EXPECT_EQ(set.digest(), DigestOf("kept", 1));
}

TEST_P(MultisetTest, AnElementMayMeetItsOwnRemoval) {
  // Side by side, and a whole batch apart, where they meet in one running sum.
  for (const size_t run : {size_t{1}, size_t{8}, kMaxBatch}) {
    const std::vector<std::string> elements = RandomMessages(random_, 2 * kMaxBatch, 8, 8);
    Multiset set = Empty();
    for (size_t first = 0; first < elements.size(); first += run) {
      for (size_t i = first; i < first + run; ++i) set.Add(elements[i]);
      for (size_t i = first; i < first + run; ++i) set.Remove(elements[i]);
    }
    set.AddAll(Views(elements));
    EXPECT_EQ(set.digest(), DigestOf(elements)) << run;
  }
}

TEST_P(MultisetTest, AMillionCopiesEqualOneWithThatMultiplicity) {
  const bool emulated = SourceOf(backend()) != backend();
  const int64_t copies = emulated ? 10'000 : 1'000'000;
  Multiset set = Empty();
  set.AddAll(std::vector<std::string_view>(copies, "same"));
  EXPECT_EQ(set.digest(), DigestOf("same", copies));
}

TEST_P(MultisetTest, MultiplicitiesEqualRepetition) {
  Multiset weighted = Empty();
  Multiset repeated = Empty();
  for (const std::string& element : RandomMessages(random_, 700, 0, 20)) {
    const int64_t multiplicity = static_cast<int64_t>(random_() % 13) - 6;
    weighted.Add(element, multiplicity);
    for (int64_t i = 0; i < multiplicity; ++i) repeated.Add(element);
    for (int64_t i = 0; i > multiplicity; --i) repeated.Remove(element);
  }
  EXPECT_EQ(weighted.digest(), repeated.digest());
}

// Many long multiplicities are doubled together, and one alone takes the ladder.
TEST_P(MultisetTest, LongMultiplicitiesAgreeAloneAndTogether) {
  for (const bool constant_time : {false, true}) {
    Multiset together = Multiset::Create(Suite(), {.constant_time = constant_time}).value();
    Multiset alone = together;
    Digest digest = alone.digest();
    for (const std::string& element : RandomMessages(random_, 24, 0, 20)) {
      const auto multiplicity = static_cast<int64_t>(random_());
      together.Add(element, multiplicity);
      alone.Add(element, multiplicity);
      digest = alone.digest();
    }
    EXPECT_EQ(together.digest(), digest);
  }
}

TEST_P(MultisetTest, TotalsDoNotWrap) {
  Multiset set = Empty();
  set.Add("x", INT64_MIN);
  set.Add("x", INT64_MIN);
  EXPECT_NE(set.digest(), Empty().digest());
  set.Remove("x", INT64_MIN);
  EXPECT_EQ(set.digest(), DigestOf("x", INT64_MIN));
  set.Add("x", INT64_MAX);
  EXPECT_EQ(set.digest(), DigestOf("x", -1));
}

TEST_P(MultisetTest, ShardsOnThreadsMergeToTheWhole) {
  const std::vector<std::string> elements = RandomMessages(random_, 2100, 0, 40);
  for (const size_t shards : {1, 3, 7}) {
    std::vector<Multiset> sets(shards, Empty());
    std::vector<std::thread> threads;
    threads.reserve(shards);
    for (size_t shard = 0; shard < shards; ++shard) {
      threads.emplace_back([&, shard] {
        for (size_t i = shard; i < elements.size(); i += shards) sets[shard].Add(elements[i]);
      });
    }
    for (std::thread& thread : threads) thread.join();
    Multiset whole = Empty();
    for (const Multiset& set : sets) ASSERT_TRUE(whole.Merge(set.digest()).ok());
    EXPECT_EQ(whole.digest(), DigestOf(elements));
    for (const Multiset& set : sets) ASSERT_TRUE(whole.Subtract(set.digest()).ok());
    EXPECT_EQ(whole.digest(), Empty().digest());
  }
}

TEST_P(MultisetTest, ConstMethodsMayRunTogether) {
  const std::vector<std::string> elements = RandomMessages(random_, 600, 0, 40);
  const Digest expected = DigestOf(elements);
  Multiset set = Empty();
  for (const std::string& element : elements) set.Add(element);
  std::thread copier([&] { EXPECT_EQ(Multiset(set).digest(), expected); });
  EXPECT_EQ(set.digest(), expected);
  copier.join();
}

TEST_P(MultisetTest, ACopyGoesItsOwnWay) {
  Multiset set = Empty();
  set.Add("a", 2);
  Multiset copy = set;
  copy.Add("a");
  set = Empty();
  set.Add("b");
  EXPECT_EQ(copy.digest(), DigestOf("a", 3));
  set = copy;
  EXPECT_EQ(set.digest(), DigestOf("a", 3));
}

TEST(Multiset, RefusesADomainOver200Bytes) {
  EXPECT_TRUE(Multiset::Create(Suite(), {.domain = std::string(200, 'd')}).ok());
  EXPECT_THAT(Multiset::Create(Suite(), {.domain = std::string(201, 'd')}).status().message(),
              HasSubstr("201 bytes, over the limit of 200"));
}

}  // namespace
}  // namespace curvesum
