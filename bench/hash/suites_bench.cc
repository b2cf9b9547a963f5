// Hashing 32-byte messages in the blake3 suite of each curve.

#include "absl/strings/str_cat.h"
#include "curvesum/bench/support.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"

namespace curvesum::bench {
namespace {

constexpr size_t kCount = 4096;

const std::vector<std::string_view>& Keys() {
  static const Messages keys(kCount, 32, 32);
  return keys.views();
}

void TimeMultiset(benchmark::State& state, Suite suite, bool constant_time) {
  Multiset set = Multiset::Create(suite, {.constant_time = constant_time}).value();
  set.AddAll(Keys());
  for (auto _ : state) set.AddAll(Keys());
  PerItem(state, kCount);
}

void TimeBatch(benchmark::State& state, Suite suite) {
  const CurveHasher hasher = CurveHasher::Create(suite, "bench").value();
  const std::span<const std::string_view> messages = std::span(Keys()).first(1000);
  benchmark::DoNotOptimize(hasher.HashToCurveBatch(messages));
  for (auto _ : state) benchmark::DoNotOptimize(hasher.HashToCurveBatch(messages));
  PerItem(state, messages.size());
}

void TimeOne(benchmark::State& state, Suite suite) {
  const CurveHasher hasher = CurveHasher::Create(suite, "bench").value();
  benchmark::DoNotOptimize(hasher.HashToCurve(""));
  size_t i = 0;
  for (auto _ : state) benchmark::DoNotOptimize(hasher.HashToCurve(Keys()[i++ % kCount]).Encode());
  PerItem(state, 1);
}

bool Register() {
  for (const Curve curve : Curve::All()) {
    const Suite suite = Suite::FromName(absl::StrCat(curve.name(), "-blake3")).value();
    const auto name = [&](const char* work) { return absl::StrCat(work, "/", curve.name()); };
    benchmark::RegisterBenchmark(name("Multiset"), TimeMultiset, suite, false);
    benchmark::RegisterBenchmark(name("MultisetConstantTime"), TimeMultiset, suite, true);
    benchmark::RegisterBenchmark(name("HashToCurveBatch"), TimeBatch, suite);
    benchmark::RegisterBenchmark(name("HashToCurve"), TimeOne, suite);
  }
  return true;
}

[[maybe_unused]] const bool kRegistered = Register();

}  // namespace
}  // namespace curvesum::bench
