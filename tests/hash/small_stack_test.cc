// Runs every public call on a thread with the stack that docs/library.md promises is enough. Each
// group of calls has its own process, so that it also builds its tables on that stack.

#include <pthread.h>
#include <sys/mman.h>

#include <csignal>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/bench/each_field.h"
#include "curvesum/curve/multiply.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/hash/record.h"
#include "curvesum/invert/invert.h"
#include "curvesum/oprf/oprf.h"
#include "curvesum/sketch/sketch.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/child_process.h"
#include "curvesum/tests/support/elements.h"
#include "gmock/gmock.h"

namespace curvesum::testing {
namespace {

constexpr size_t kStackBytes = size_t{64} << 10;
constexpr size_t kOverOneBatch = 1030;

// The thread gets a larger region, of which only the top is accessible. So no frame can reach past
// the guard, and the test runs where the C library's least stack size is above 64 KiB.
void RunOnSmallStack(std::function<void()> work) {
  constexpr size_t kRegionBytes = size_t{16} << 20;
  void* region = mmap(nullptr, kRegionBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(region, MAP_FAILED);
  char* stack = static_cast<char*>(region) + kRegionBytes - kStackBytes;
  ASSERT_EQ(mprotect(stack, kStackBytes, PROT_READ | PROT_WRITE), 0);
  pthread_attr_t attributes;
  ASSERT_EQ(pthread_attr_init(&attributes), 0);
  ASSERT_EQ(pthread_attr_setstack(&attributes, region, kRegionBytes), 0);
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &work), 0);
  ASSERT_EQ(pthread_join(thread, nullptr), 0);
  pthread_attr_destroy(&attributes);
  munmap(region, kRegionBytes);
}

void CheckOnSmallStack(const std::function<void()>& checks) {
  CheckInChildProcess([&] { RunOnSmallStack(checks); });
}

// More than a batch, of mixed lengths. The first is a tree of BLAKE3 chunks, and is too long for a
// Multiset to copy.
std::vector<std::string> Messages() {
  Random random(1);
  std::vector<std::string> messages = RandomMessages(random, kOverOneBatch, 0, 200);
  messages[0] = std::string(300'000, 'x');
  return messages;
}

TEST(SmallStackDeathTest, ALargerFrameCrashes) {
  const auto fill_frame = [] {
    volatile char frame[kStackBytes];
    for (volatile char& byte : frame) byte = 1;
  };
  EXPECT_EXIT(RunOnSmallStack(fill_frame), ::testing::KilledBySignal(SIGSEGV), "");
}

TEST(SmallStack, Names) {
  CheckOnSmallStack([] {
    EXPECT_THAT(SupportedBackendNames(), ::testing::Contains(BackendName().value()));
    for (const Curve curve : Curve::All()) EXPECT_EQ(Curve::FromName(curve.name()).value(), curve);
    for (const Suite suite : Suite::All()) {
      EXPECT_EQ(Suite::FromName(suite.name()).value(), suite);
      EXPECT_GT(suite.security_bits(), 0);
    }
    const std::string unknown(100'000, 'x');
    EXPECT_FALSE(Curve::FromName(unknown).ok());
    EXPECT_FALSE(Suite::FromName(unknown).ok());
    EXPECT_FALSE(Digest::Parse(unknown).ok());
  });
}

TEST(SmallStack, Record) {
  CheckOnSmallStack([] {
    Record record;
    record.AddNull("a").AddBool("b", true).AddDate("c", 1).AddTimestamp("d", 1, 1);
    record.AddNumber("e", 1).AddNumber("f", 1e-300).AddNumber("g", 0.1F);
    record.AddText("h", "1.50", ValueType::kNumber).AddText("i", std::string(100'000, 'x'));
    EXPECT_GT(record.Encode().value().size(), 100'000);
  });
}

TEST(SmallStack, Sketch) {
  const std::vector<std::string> messages = Messages();
  CheckOnSmallStack([&] {
    const Sketch empty = Sketch::Create(1000).value();
    Sketch sketch = empty;
    sketch.AddAll(Views(messages));
    sketch.Add(messages[0], 1000);
    EXPECT_TRUE(sketch.Merge(Sketch::Parse(sketch.Serialize()).value()).ok());
    EXPECT_TRUE(sketch.Compare(empty).value().complete);
  });
}

template <int M>
FieldElement<M> SomeElement() {
  return FieldElement<M>::FromBytes('\1' + std::string((M - 1) / 8, 'x')).value();
}

template <int M>
void CheckArithmetic() {
  const FieldElement<M> x = SomeElement<M>();
  EXPECT_EQ(FieldElement<M>::FromBytes(x.ToBytes()).value(), x);
  EXPECT_EQ(x.Square().SquareRoot(), x);
  const FieldElement<M> c = x * x + x;
  EXPECT_FALSE(c.Trace());
  EXPECT_EQ(c.HalfTrace().Square() + c.HalfTrace(), c);
}

template <int M>
void CheckInversion() {
  const FieldElement<M> x = SomeElement<M>();
  const FieldElement<M> inverse = InvertBlinded(x).value();
  EXPECT_EQ(inverse * x, FieldElement<M>::One());
  EXPECT_EQ(InvertVartime(x), inverse);
  EXPECT_EQ(Invert(x), inverse);
  for (const size_t count : {size_t{7}, kOverOneBatch}) {
    std::vector<FieldElement<M>> in(count, x);
    std::vector<FieldElement<M>> out(count);
    EXPECT_TRUE(InvertBatch<M>(in, out).ok());
    InvertBatch<M>(in);
    EXPECT_EQ(in, out);
    EXPECT_EQ(out.back(), inverse);
  }
}

using SmallStackFieldTest = BackendTest;
CURVESUM_TEST_IN(SmallStackFieldTest, EveryField());

TEST_P(SmallStackFieldTest, ArithmeticAndInversion) {
  bench::ForEachField([&](auto degree) {
    if (degree != m()) return;
    CheckOnSmallStack(CheckArithmetic<degree>);
    CheckOnSmallStack(CheckInversion<degree>);
  });
}

class SmallStackCurveTest : public BackendTest {
 protected:
  Curve curve() const { return Curve::FromName(spec().name).value(); }
  std::vector<Suite> suites() const {
    std::vector<Suite> suites = Suite::All();
    std::erase_if(suites, [&](Suite suite) { return suite.curve() != curve(); });
    return suites;
  }
};
CURVESUM_TEST_IN(SmallStackCurveTest, EveryCurve());

TEST_P(SmallStackCurveTest, PointsAndMultiplication) {
  CheckOnSmallStack([&] {
    const std::string k(kMaxScalarBytes, 'k');
    const Point p = MultiplyGenerator(curve(), k).value();
    const Point g = Point::Generator(curve());
    EXPECT_EQ(Multiply(g, k).value(), p);
    EXPECT_EQ(MultiplyVartime(g, k).value(), p);
    EXPECT_EQ(MultiplyGeneratorVartime(curve(), k).value(), p);
    EXPECT_EQ(MultiplyDoubleVartime(k, g, "\1", p).value(), p.Add(p).value());
    EXPECT_TRUE(MultiplyDoubleVartime(k, p, k, -p).value().is_identity());
    EXPECT_TRUE(Multiply(p, curve().order()).value().is_identity());

    EXPECT_EQ(Point::Decode(curve(), p.Encode()).value(), p);
    if (spec().quadratic()) return;
    EXPECT_EQ(Point::Decode(curve(), p.EncodeUncompressed().value()).value(), p);
  });
}

TEST_P(SmallStackCurveTest, KeyedHashing) {
  if (m() == 163 || m() == 193 || (slow() && m() > 233)) return;
  const std::vector<std::string> messages = Messages();
  const std::vector<std::string_view> views = Views(messages);
  const auto inputs = std::span(views).subspan(1, spec().quadratic() ? 300 : 3);
  CheckOnSmallStack([&] {
    const oprf::Key key =
        *oprf::Key::Parse(oprf::Key::Generate(suites()[0], oprf::Mode::kVerifiable)->Serialize());
    const oprf::Blinded blinded =
        *oprf::Client::Verifying(key.suite(), key.public_key())->Blind(inputs);
    const oprf::Evaluation answer = *key.BlindEvaluate(blinded.points());
    EXPECT_EQ(*blinded.Finalize(answer.evaluated, answer.proof), *key.Evaluate(inputs));
  });
}

TEST_P(SmallStackCurveTest, HashToCurve) {
  const std::vector<std::string> messages = Messages();
  const std::vector<std::string_view> views = Views(messages);
  CheckOnSmallStack([&] {
    for (const Suite suite : suites()) {
      const CurveHasher hasher = CurveHasher::Create(suite, std::string(255, 't')).value();
      const Point hashed = hasher.HashToCurve(views[0]);
      const Point encoded = hasher.EncodeToCurve(views[0]);
      // Two messages take the kernels for one lane.
      for (const size_t count : {size_t{2}, kOverOneBatch}) {
        const std::span<const std::string_view> batch = std::span(views).first(count);
        EXPECT_EQ(hasher.HashToCurveBatch(batch)[0], hashed) << suite.name();
        EXPECT_EQ(hasher.EncodeToCurveBatch(batch).bytes(0), encoded.Encode()) << suite.name();
      }
    }
  });
}

// Takes every path of a Multiset: whole batches, the queue, small weights, which share rounds of
// doubling, and a large one, which takes a ladder.
Digest UseMultiset(Suite suite, bool constant_time, std::span<const std::string_view> elements) {
  Multiset set = Multiset::Create(suite, {.constant_time = constant_time}).value();
  set.AddAll(elements);
  for (int i = 0; i < 100; ++i) set.Add(elements[i], i % 7 - 3);
  set.Remove(elements[1], INT64_MIN);
  Multiset copy = set;
  Digest digest = set.digest();
  EXPECT_TRUE(copy.Merge(Digest::Parse(digest.ToString()).value()).ok());
  EXPECT_TRUE(copy.Subtract(Digest::FromBytes(suite, digest.bytes()).value()).ok());
  set = copy;
  EXPECT_EQ(set.digest(), digest);
  return digest;
}

TEST_P(SmallStackCurveTest, Multiset) {
  const std::vector<std::string> messages = Messages();
  const std::vector<std::string_view> views = Views(messages);
  CheckOnSmallStack([&] {
    for (const Suite suite : suites()) {
      const Digest secret = UseMultiset(suite, /*constant_time=*/true, views);
      EXPECT_EQ(UseMultiset(suite, /*constant_time=*/false, views), secret);
    }
  });
}

}  // namespace
}  // namespace curvesum::testing
