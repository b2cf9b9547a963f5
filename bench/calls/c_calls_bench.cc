// The C library's updates, with one element in a call and with many.

#include <cstddef>
#include <string>
#include <vector>

#include "curvesum.h"
#include "curvesum/bench/support.h"

namespace curvesum::bench {
namespace {

constexpr size_t kElements = 4096;
constexpr size_t kSize = 32;

template <class Add>
void Time(benchmark::State& state, Add add) {
  const Messages messages(kElements, kSize, kSize);
  std::string data;
  for (const std::string_view message : messages.views()) data += message;
  const std::vector<size_t> sizes(kElements, kSize);
  const auto count = static_cast<size_t>(state.range());
  std::vector<curvesum_batch> batches;
  for (size_t i = 0; i < kElements; i += count)
    batches.push_back({&data[i * kSize], &sizes[i], count});
  for (auto _ : state) {
    for (const curvesum_batch& batch : batches) {
      if (add(batch) != CURVESUM_OK) return state.SkipWithError("the call failed");
    }
  }
  PerItem(state, kElements);
}

void AddToMultiset(benchmark::State& state) {
  curvesum_multiset* set = nullptr;
  curvesum_multiset_create(nullptr, {}, false, &set, nullptr);
  Time(state, [&](const curvesum_batch& batch) {
    return curvesum_multiset_add(set, batch, nullptr, nullptr);
  });
  curvesum_multiset_free(set);
}
BENCHMARK(AddToMultiset)->Name("curvesum_multiset_add")->Arg(1)->Arg(kElements);

void AddToSketch(benchmark::State& state) {
  curvesum_sketch* sketch = nullptr;
  curvesum_sketch_create(nullptr, {}, 1000, &sketch, nullptr);
  Time(state, [&](const curvesum_batch& batch) {
    return curvesum_sketch_add(sketch, batch, nullptr, nullptr);
  });
  curvesum_sketch_free(sketch);
}
BENCHMARK(AddToSketch)->Name("curvesum_sketch_add")->Arg(1)->Arg(kElements);

}  // namespace
}  // namespace curvesum::bench
