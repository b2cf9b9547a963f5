#ifndef CURVESUM_BENCH_SUPPORT_H_
#define CURVESUM_BENCH_SUPPORT_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "benchmark/benchmark.h"

namespace curvesum::bench {

// Seeded random messages that lie one after another in memory.
class Messages {
 public:
  Messages(size_t count, size_t shortest, size_t longest);
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;

  const std::vector<std::string_view>& views() const { return views_; }

 private:
  std::string bytes_;
  std::vector<std::string_view> views_;
};

// Says that each iteration handled `items`, so that the report gives a rate.
inline void PerItem(benchmark::State& state, size_t items) {
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(items));
}

}  // namespace curvesum::bench

#endif  // CURVESUM_BENCH_SUPPORT_H_
