// A program that was written against the C++ names that release 0.2 added.

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/curve/multiply.h"
#include "curvesum/curve/point_batch.h"
#include "curvesum/curve/scalar.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/record.h"
#include "curvesum/oprf/oprf.h"
#include "curvesum/sketch/sketch.h"

namespace {

using curvesum::Point;
using curvesum::PointBatch;
using curvesum::Scalar;
using curvesum::Sketch;
using curvesum::Suite;
using curvesum::ValueType;
namespace oprf = curvesum::oprf;

const std::vector<std::string_view> kWords = {"apple", "pear"};

void Check(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(1);
}

void UseScalars() {
  const curvesum::Curve curve = Suite().curve();
  const Scalar k = Scalar::Random(curve).value();
  const Scalar one = Scalar::Reduce(curve, "\1");
  Check(Scalar::Decode(k.curve(), k.Encode()).value() == k, "a scalar's bytes");
  Check(k.Add(-k)->is_zero() && k.Multiply(k.Inverse()).value() == one, "arithmetic");
  Check(Times(k, Point::Generator(curve)).value() == TimesGenerator(k).value(), "Times");

  const PointBatch points = curvesum::CurveHasher::Create(Suite(), "tag")->HashToCurveBatch(kWords);
  const std::vector<Point> apart = {points[0], points[1]};
  Check(PointBatch::Of(curve, apart)->packed() == points.packed(), "PointBatch::Of");
  Check(PointBatch::Decode(curve, points.packed())->size() == 2, "PointBatch::Decode");
  const std::vector<Scalar> scalars = {k, k};
  const PointBatch products = MultiplyBatch(points, k).value();
  Check(MultiplyBatch(points, scalars)->packed() == products.packed(), "MultiplyBatch");
  Check(SumOfProductsVartime(points, scalars).value() == products[0].Add(products[1]).value(),
        "SumOfProductsVartime");
}

void UseSketches() {
  Sketch left = Sketch::Create(10, Suite(), "domain").value();
  Sketch right = left;
  left.AddAll(kWords);
  right.Add("pear", 1);
  Check(right.Merge(Sketch::Parse(left.Serialize()).value()).ok(), "Merge");
  const Sketch::Difference difference = left.Compare(right).value();
  const std::vector<Sketch::Entry> expected = {{left.FingerprintOf("pear"), -1}};
  Check(difference.complete && difference.estimate == 1 && difference.entries == expected,
        "Compare");
  Check(left.FingerprintsOf(kWords).ends_with(expected[0].fingerprint), "FingerprintsOf");
  Check(left.digest() != right.digest(), "digest");
}

void UseKeys() {
  const oprf::Key made = oprf::Key::Generate(Suite(), oprf::Mode::kVerifiable).value();
  const oprf::Key key = oprf::Key::Parse(made.Serialize()).value();
  const oprf::Blinded blinded =
      oprf::Client::Verifying(key.suite(), key.public_key())->Blind(kWords).value();
  const oprf::Evaluation answer = key.BlindEvaluate(blinded.points()).value();
  Check(blinded.size() == 2 && blinded.Finalize(answer.evaluated, answer.proof).value() ==
                                   made.Evaluate(kWords).value(),
        "Finalize");
  const std::string seed(32, 's');
  Check(
      oprf::Key::Derive(Suite(), oprf::Mode::kPlain, seed, "")->mode() == oprf::Mode::kPlain &&
          oprf::Key::FromSecret(Suite(), key.mode(), Scalar::Reduce(Suite().curve(), seed)).ok() &&
          oprf::Client::Plain(Suite()).ok(),
      "other keys");
  Check(oprf::kMaxInputBytes >= 65'534 && oprf::kMaxProvenBatch >= 65'535, "limits");
}

void UseTypes() {
  const auto record = [](std::string_view text, ValueType type) {
    return curvesum::Record().AddText("a", text, type).Encode().value();
  };
  Check(record("1.50", ValueType::kFloat32) == record("15e-1", ValueType::kFloat64) &&
            record("01:00:00", ValueType::kTime) == record("PT1H", ValueType::kInterval) &&
            record("YQ==", ValueType::kBase64) == record("a  ", ValueType::kChar) &&
            record("[ 1 ]", ValueType::kJson) == record("[1]", ValueType::kText) &&
            !record("000000000000000000000000000000AB", ValueType::kUuid).empty(),
        "types");
}

}  // namespace

int main() {
  UseScalars();
  UseSketches();
  UseKeys();
  UseTypes();
}
