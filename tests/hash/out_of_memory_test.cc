// Makes each allocation of a call fail in turn, and checks what docs/library.md says of the state
// afterwards. Tests run in child processes, so that each starts with no tables built.

#include <sys/resource.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/curve/multiply.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/hash/record.h"
#include "curvesum/invert/invert.h"
#include "curvesum/tests/support/child_process.h"
#include "curvesum/tests/support/elements.h"
#include "gmock/gmock.h"

namespace {

constexpr int64_t kUnlimited = INT64_MAX;
int64_t allocations_left = kUnlimited;

void* Allocate(size_t size, size_t alignment) {
  void* block = nullptr;
  if (allocations_left-- <= 0 ||
      posix_memalign(&block, std::max(alignment, alignof(std::max_align_t)), size) != 0) {
    throw std::bad_alloc();
  }
  return block;
}

}  // namespace

void* operator new(size_t size) { return Allocate(size, 1); }
void* operator new(size_t size, std::align_val_t alignment) {
  return Allocate(size, static_cast<size_t>(alignment));
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }

namespace curvesum::testing {
namespace {

// Runs `call`, and refuses all but its first `allowed` allocations. Returns whether it finished.
template <class Call>
bool FinishesWithin(int64_t allowed, Call call) {
  bool finished = true;
  allocations_left = allowed;
  try {
    call();
  } catch (const std::bad_alloc&) {
    finished = false;
  }
  allocations_left = kUnlimited;
  return finished;
}

// Returns call(), after it has failed with no allocation, with one, and so on.
template <class Call>
auto AfterFailures(Call call) {
  std::optional<decltype(call())> result;
  int64_t allowed = 0;
  while (!FinishesWithin(allowed, [&] { result.emplace(call()); })) ++allowed;
  EXPECT_GT(allowed, 0) << "the call never failed";
  return *result;
}

std::vector<std::string> Messages(size_t count, size_t shortest, size_t longest) {
  Random random(1);
  return RandomMessages(random, count, shortest, longest);
}

TEST(OutOfMemory, TablesThatTheSystemRefusesAreBuiltLater) {
  CheckInChildProcess([] {
    const auto x = FieldElement<233>::FromBytes(std::string(30, '\1')).value();
    // With free blocks on the heap, the first request that reaches the system is that for a table.
    std::vector<std::string> blocks(16, std::string(50'000, 'x'));
    blocks.erase(blocks.begin(), blocks.end() - 1);
    rlimit limit = {};
    ASSERT_EQ(getrlimit(RLIMIT_AS, &limit), 0);
    const rlimit nothing = {.rlim_cur = 0, .rlim_max = limit.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &nothing), 0);
    const bool finished = FinishesWithin(kUnlimited, [&] { x.SquareRoot(); });
    ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
    EXPECT_FALSE(finished);
    EXPECT_EQ(x.SquareRoot().Square(), x);
  });
}

TEST(OutOfMemory, InvertBatchChangesNothing) {
  CheckInChildProcess([] {
    const auto x = FieldElement<127>::FromBytes(std::string(16, 'x')).value();
    std::vector<FieldElement<127>> elements(2000, x);
    // The second time, the tables are there and only the scratch is allocated.
    for (const FieldElement<127>& expected : {Invert(x), x}) {
      const std::vector<FieldElement<127>> start = elements;
      int64_t allowed = 0;
      for (; !FinishesWithin(allowed, [&] { InvertBatch<127>(elements); }); ++allowed) {
        ASSERT_EQ(elements, start) << allowed;
      }
      EXPECT_GT(allowed, 0);
      EXPECT_THAT(elements, ::testing::Each(expected));
    }
  });
}

TEST(OutOfMemory, MultiplicationWorksAfterwards) {
  for (const std::string_view name : {"gls254", "sect163r1", "sect233k1"}) {
    CheckInChildProcess([&] {
      const Curve curve = Curve::FromName(name).value();
      const std::string k(32, 'k');
      const Point p = AfterFailures([&] { return MultiplyGenerator(curve, k); }).value();
      const Point g = Point::Generator(curve);
      EXPECT_EQ(p, Multiply(g, k).value());
      const auto sum = [&] { return MultiplyDoubleVartime(k, g, "\1", p); };
      // On gls254 it allocates nothing.
      EXPECT_EQ((name == "gls254" ? sum() : AfterFailures(sum)).value(), p.Add(p).value());
    });
  }
}

TEST(OutOfMemory, HashToCurveWorksAfterwards) {
  CheckInChildProcess([] {
    const std::vector<std::string> messages = Messages(20, 0, 5000);
    const std::vector<std::string_view> views = Views(messages);
    const CurveHasher hasher =
        AfterFailures([] { return CurveHasher::Create(Suite(), "test"); }).value();
    const PointBatch batch = AfterFailures([&] { return hasher.HashToCurveBatch(views); });
    for (size_t i = 0; i < views.size(); ++i) EXPECT_EQ(batch[i], hasher.HashToCurve(views[i]));
  });
}

TEST(OutOfMemory, RecordChangesNothing) {
  const std::string name(100, 'n');
  const std::string text(100, 't');
  const std::string expected = Record().AddNull("a").AddNumber("z", 1).Encode().value();
  int64_t allowed = 0;
  for (;; ++allowed) {
    Record record;
    record.AddNull("a");
    if (FinishesWithin(allowed, [&] { record.AddText(name, text); })) break;
    EXPECT_EQ(record.AddNumber("z", 1).Encode().value(), expected) << allowed;
  }
  EXPECT_GT(allowed, 0);
}

// The parameter is MultisetOptions::constant_time.
class MultisetOutOfMemoryTest : public ::testing::TestWithParam<bool> {
 protected:
  using Update = std::function<void(Multiset&)>;

  Multiset Empty() const {
    return Multiset::Create(Suite(), {.constant_time = GetParam()}).value();
  }

  // Starts each time from prepare(an empty multiset), so that every allocation of `update` fails
  // once. A failure must change nothing, and the update must then work when it is repeated.
  void CheckFailureChangesNothing(const Update& prepare, const Update& update) const {
    CheckInChildProcess([&] {
      Multiset reference = Empty();
      prepare(reference);
      const Digest before = reference.digest();
      update(reference);
      int64_t allowed = 0;
      for (;; ++allowed) {
        Multiset inspected = Empty();
        Multiset retried = Empty();
        prepare(inspected);
        prepare(retried);
        if (FinishesWithin(allowed, [&] { update(inspected); })) break;
        ASSERT_EQ(inspected.digest(), before) << allowed;
        ASSERT_FALSE(FinishesWithin(allowed, [&] { update(retried); }));
        update(retried);
        ASSERT_EQ(retried.digest(), reference.digest()) << allowed;
      }
      EXPECT_GT(allowed, 0);
    });
  }

  // Adds the first `count` elements one by one, with multiplicities from -2 to 4.
  Update AddWeighted(int count) const {
    return [this, count](Multiset& set) {
      for (int i = 0; i < count; ++i) set.Add(elements_[i], i % 7 - 2);
    };
  }

  std::vector<std::string> elements_ = Messages(2100, 0, 200);
};
INSTANTIATE_TEST_SUITE_P(, MultisetOutOfMemoryTest, ::testing::Bool());

TEST_P(MultisetOutOfMemoryTest, FirstUse) {
  CheckInChildProcess([&] {
    const auto digest_of_one = [&] {
      Multiset set = Empty();
      set.Add("a");
      return set.digest();
    };
    const Digest digest = AfterFailures(digest_of_one);
    EXPECT_EQ(digest, digest_of_one());
  });
}

TEST_P(MultisetOutOfMemoryTest, AddThatGrowsTheQueue) {
  CheckFailureChangesNothing(AddWeighted(0), [](Multiset& set) { set.Add("a", 5); });
  const std::string element(10'000, 'x');
  CheckFailureChangesNothing(AddWeighted(4), [&](Multiset& set) { set.Remove(element); });
}

TEST_P(MultisetOutOfMemoryTest, AddThatCompletesABatch) {
  CheckFailureChangesNothing(AddWeighted(1023), [](Multiset& set) { set.Add("a", INT64_MAX); });
}

TEST_P(MultisetOutOfMemoryTest, AddOfAnElementTooLongToCopy) {
  CheckFailureChangesNothing(AddWeighted(100),
                             [](Multiset& set) { set.Add(std::string(300'000, 'x')); });
}

TEST_P(MultisetOutOfMemoryTest, DigestAndCopy) {
  CheckFailureChangesNothing(AddWeighted(1100), [](Multiset& set) { set.digest(); });
  CheckFailureChangesNothing(AddWeighted(100), [](Multiset& set) { set = Multiset(set); });
}

TEST_P(MultisetOutOfMemoryTest, AddAllAddsAPrefix) {
  CheckInChildProcess([&] {
    const std::vector<std::string_view> views = Views(elements_);
    Multiset reference = Empty();
    std::vector<Digest> prefixes = {reference.digest()};
    for (const std::string_view element : views) {
      reference.Add(element);
      prefixes.push_back(reference.digest());
    }
    int64_t allowed = 0;
    for (;; ++allowed) {
      Multiset set = Empty();
      if (FinishesWithin(allowed, [&] { set.AddAll(views); })) break;
      ASSERT_NE(std::ranges::count(prefixes, set.digest()), 0) << allowed;
    }
    EXPECT_GT(allowed, 0);
  });
}

TEST_P(MultisetOutOfMemoryTest, LaterBatchesOfShortElementsAllocateNothing) {
  CheckInChildProcess([&] {
    const std::vector<std::string> elements = Messages(2048, 32, 32);
    const std::vector<std::string_view> views = Views(elements);
    Multiset set = Empty();
    const auto update = [&] {
      set.AddAll(views);
      for (const std::string_view element : views) set.Add(element, -6);
    };
    update();
    EXPECT_TRUE(FinishesWithin(0, update));
  });
}

}  // namespace
}  // namespace curvesum::testing
