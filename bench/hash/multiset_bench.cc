// Multiset updates in the default suite, each with the digest at the end.

#include "curvesum/bench/support.h"
#include "curvesum/hash/multiset.h"

namespace curvesum::bench {
namespace {

constexpr size_t kCount = size_t{1} << 20;

template <class Update>
void Time(benchmark::State& state, const std::vector<std::string_view>& elements, Update update) {
  for (auto _ : state) {
    Multiset set = Multiset::Create(Suite()).value();
    update(set);
    benchmark::DoNotOptimize(set.digest());
  }
  PerItem(state, elements.size());
}

void TimeAddAll(benchmark::State& state, const std::vector<std::string_view>& elements) {
  Time(state, elements, [&](Multiset& set) { set.AddAll(elements); });
}

const std::vector<std::string_view>& Keys() {
  static const Messages keys(kCount, 32, 32);
  return keys.views();
}

void AddAll(benchmark::State& state) { TimeAddAll(state, Keys()); }
BENCHMARK(AddAll);

void AddLoop(benchmark::State& state) {
  Time(state, Keys(), [](Multiset& set) {
    for (const std::string_view key : Keys()) set.Add(key);
  });
}
BENCHMARK(AddLoop);

void MixedLengths(benchmark::State& state) {
  static const Messages mixed(kCount, 1, 64);
  TimeAddAll(state, mixed.views());
}
BENCHMARK(MixedLengths);

void AllEqual(benchmark::State& state) { TimeAddAll(state, std::vector(kCount, Keys()[0])); }
BENCHMARK(AllEqual);

void OfSize(benchmark::State& state) {
  const auto size = static_cast<size_t>(state.range());
  TimeAddAll(state, Messages((size_t{32} << 20) / size, size, size).views());
}
BENCHMARK(OfSize)->Arg(128)->Arg(1 << 10)->Arg(1 << 20);

// The latency of a set of one element, from Create to digest.
void OneElement(benchmark::State& state) { TimeAddAll(state, {Keys()[0]}); }
BENCHMARK(OneElement);

}  // namespace
}  // namespace curvesum::bench
