// Calls with one point of gls254, or with a few. Each time is for a whole call.

#include <string>

#include "curvesum/bench/support.h"
#include "curvesum/curve/multiply.h"
#include "curvesum/oprf/oprf.h"

namespace curvesum::bench {
namespace {

template <class Call>
void Time(benchmark::State& state, Call call) {
  benchmark::DoNotOptimize(call());  // It builds any tables.
  for (auto _ : state) benchmark::DoNotOptimize(call());
  PerItem(state, 1);
}

void OneProduct(benchmark::State& state) {
  const Point point = *TimesGenerator(*Scalar::Random(Curve()));
  const std::string scalar = Scalar::Random(Curve())->Encode();
  Time(state, [&] { return Multiply(point, scalar); });
}
BENCHMARK(OneProduct)->Name("Multiply");

void BlindEvaluate(benchmark::State& state) {
  const oprf::Key key = *oprf::Key::Generate(Suite(), oprf::Mode::kPlain);
  const Messages inputs(state.range(), 32, 32);
  const oprf::Blinded blinded = *oprf::Client::Plain(Suite())->Blind(inputs.views());
  Time(state, [&] { return key.BlindEvaluate(blinded.points()); });
}
BENCHMARK(BlindEvaluate)->DenseRange(1, 7);

}  // namespace
}  // namespace curvesum::bench
