// The three stages of a multiset update, on a batch that is in the cache.

#include "curvesum/bench/support.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/hash/internal/expander.h"

namespace curvesum::internal {
namespace {

struct Batch {
  Batch() {
    Expand();
    Map();
    sums.Add(points);
    sums.Add(points);
  }

  void Expand() { expander->Expand(messages.views(), Width::kLanes, uniform.data()); }
  void Map() { points.AssignMapped(uniform.data(), expander->words(), 1, kMaxBatch); }
  void Add() { sums.Add(points); }

  const PreparedCurve& curve = PreparedCurve::For(Curves()[0], ActiveBackendOrDie(), Width::kLanes);
  std::unique_ptr<const Expander> expander =
      Expander::Create(HashFunction::kBlake3, ActiveBackendOrDie(), "bench", curve.spec().bytes());
  bench::Messages messages{kMaxBatch, 32, 32};
  WordBuffer uniform = WordBuffer(kMaxBatch * expander->words());
  PointArray points{curve, Timing::kVariable};
  PointArray sums{curve, Timing::kVariable};
};

void Stage(benchmark::State& state, void (Batch::*stage)()) {
  Batch batch;
  for (auto _ : state) (batch.*stage)();
  bench::PerItem(state, kMaxBatch);
}
BENCHMARK_CAPTURE(Stage, Expand, &Batch::Expand);
BENCHMARK_CAPTURE(Stage, Map, &Batch::Map);
BENCHMARK_CAPTURE(Stage, Add, &Batch::Add);

}  // namespace
}  // namespace curvesum::internal
