// Scalar multiplication: the public functions, OpenSSL's, and every method. A case is named
// WHAT/CURVE, and cycles through random operands so that no branch or table row is learnt.

#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/bench/curve/methods.h"
#include "curvesum/bench/curve/openssl_curve.h"
#include "curvesum/bench/support.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/weighted_sum.h"
#include "curvesum/curve/multiply.h"

namespace curvesum::bench {
namespace {

using internal::CurveAccess;

constexpr size_t kCases = 128;

struct Inputs {
  explicit Inputs(Curve curve) : bytes(kCases, curve.order().size(), curve.order().size()) {
    const internal::ScalarRing& ring = internal::ScalarRing::For(CurveAccess::SpecOf(curve));
    for (size_t i = 0; i < kCases; ++i)
      points.push_back(MultiplyGenerator(curve, k(i + 2)).value());
    for (size_t i = 0; i < kCases; ++i) {
      operands.push_back({ring.Reduce(k(i)), ring.Reduce(k(i + 1)),
                          CurveAccess::CoordinatesOf(p(i)), CurveAccess::CoordinatesOf(p(i + 1))});
    }
  }
  std::string_view k(size_t i) const { return bytes.views()[i % kCases]; }
  const Point& p(size_t i) const { return points[i % kCases]; }

  Messages bytes;
  std::vector<Point> points;
  std::vector<Operands> operands;
};

// make(inputs) gives the function to time, which takes the number of a case.
template <class Make>
void Register(std::string_view what, Curve curve, Make make) {
  benchmark::RegisterBenchmark(absl::StrCat(what, "/", curve.name()), [=](benchmark::State& state) {
    const Inputs inputs(curve);
    const auto run = make(inputs);
    size_t i = 0;
    benchmark::DoNotOptimize(run(i));  // This builds any tables.
    for (auto _ : state) benchmark::DoNotOptimize(run(++i % kCases));
    PerItem(state, 1);
  });
}

void RegisterPublic(Curve curve) {
  const auto add = [&](std::string_view what, auto call) {
    Register(what, curve,
             [=](const Inputs& in) { return [=, &in](size_t i) { return call(in, i); }; });
  };
  add("Multiply", [](const Inputs& in, size_t i) { return Multiply(in.p(i), in.k(i)); });
  add("Vartime", [](const Inputs& in, size_t i) { return MultiplyVartime(in.p(i), in.k(i)); });
  add("Generator", [=](const Inputs& in, size_t i) { return MultiplyGenerator(curve, in.k(i)); });
  add("GeneratorVartime",
      [=](const Inputs& in, size_t i) { return MultiplyGeneratorVartime(curve, in.k(i)); });
  add("Double", [](const Inputs& in, size_t i) {
    return MultiplyDoubleVartime(in.k(i), in.p(i), in.k(i + 1), in.p(i + 1));
  });
  add("DoubleWithGenerator", [g = Point::Generator(curve)](const Inputs& in, size_t i) {
    return MultiplyDoubleVartime(in.k(i), g, in.k(i + 1), in.p(i));
  });
}

// These count points, and go from bytes to bytes.
void RegisterBatches(Curve curve) {
  const auto add = [&](std::string_view what, size_t count, auto call) {
    benchmark::RegisterBenchmark(
        absl::StrCat(what, "/", curve.name()), [=](benchmark::State& state) {
          std::vector<Scalar> scalars(count);
          for (Scalar& k : scalars) k = Scalar::Random(curve).value();
          const PointBatch points = *MultiplyBatch(
              *PointBatch::Of(curve, std::vector(count, Point::Generator(curve))), scalars);
          for (auto _ : state) benchmark::DoNotOptimize(call(points, scalars));
          PerItem(state, count);
        });
  };
  const auto by_key = [=](const PointBatch& points, std::span<const Scalar> scalars) {
    return MultiplyBatch(*PointBatch::Decode(curve, points.packed()), scalars[0]);
  };
  add("BatchByKey", 1024, by_key);
  for (const size_t count : {4, 8, 16, 64}) add(absl::StrCat("BatchOf", count), count, by_key);
  add("BatchByEach", 1024, [=](const PointBatch& points, std::span<const Scalar> scalars) {
    return MultiplyBatch(*PointBatch::Decode(curve, points.packed()), scalars);
  });
  add("BatchSum", 1000, SumOfProductsVartime);
}

void RegisterOpenSsl(Curve curve) {
  Register("OpenSsl", curve, [=](const Inputs& in) {
    OpenSslCurve peer(curve.name());
    std::vector<OpenSslCurve::Point> points;
    std::vector<OpenSslCurve::Number> scalars;
    for (size_t i = 0; i < kCases; ++i) {
      // Reduced, since OpenSSL would otherwise divide first.
      std::string k(curve.order().size(), '\0');
      ToBigEndian(in.operands[i].k, static_cast<int>(k.size()), k.data());
      scalars.push_back(OpenSslCurve::NumberOf(k));
      points.push_back(peer.Decode(in.p(i).EncodeUncompressed().value()));
    }
    return [peer = std::move(peer), points = std::move(points), scalars = std::move(scalars)](
               size_t i) { return peer.Multiply(points[i], scalars[i]); };
  });
}

// The sum of `count` points with multiplicities of 63 bits.
void RegisterWeighted(Curve curve, size_t count) {
  Register(absl::StrCat("Weighted.", count), curve, [=](const Inputs& in) {
    std::vector<internal::Weight> weights;
    for (size_t i = 0; i < count; ++i) weights.push_back({in.operands[i].k.word[0] >> 1});
    return [=, &in](size_t /*i*/) {
      const auto& lanes = CurveAccess::Prepare(curve).WithWidth(internal::Width::kLanes);
      internal::PointArray sums(lanes, internal::Timing::kVariable);
      internal::PointArray points(sums);
      points.Resize(count);
      for (size_t i = 0; i < count; ++i) points.Set(i, in.operands[i].p);
      internal::WeightedAdder(lanes, sums.timing()).Add(sums, points, weights);
      return sums.TakeSum();
    };
  });
}

void RegisterAll() {
  for (const Curve curve : Curve::All()) {
    const internal::CurveSpec& spec = CurveAccess::SpecOf(curve);
    if (!HasField(internal::ActiveBackendOrDie(), spec.m)) continue;
    RegisterPublic(curve);
    RegisterBatches(curve);
    if (!spec.quadratic()) RegisterOpenSsl(curve);
    for (const size_t count : {1, 8, 16, 32}) RegisterWeighted(curve, count);
    for (const Method& method : MethodsOf(CurveAccess::Prepare(curve))) {
      Register(method.name, curve, [=](const Inputs& in) {
        return [&in, multiply = method.make()](size_t i) { return multiply(in.operands[i]); };
      });
    }
  }
}

}  // namespace
}  // namespace curvesum::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  curvesum::bench::RegisterAll();
  benchmark::RunSpecifiedBenchmarks();
}
