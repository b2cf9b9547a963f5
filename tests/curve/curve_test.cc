#include <cstring>

#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/point_bytes.h"
#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/curve/internal/weighted_sum.h"
#include "curvesum/tests/curve/slow_curve.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"
#include "curvesum/tests/support/vectors.h"

namespace curvesum::internal {
namespace {

using testing::Unhex;

constexpr Width kWidths[] = {Width::kSingle, Width::kLanes};

class CurveTest : public testing::BackendTest {
 protected:
  const PreparedCurve& curve(Width width = Width::kSingle) const {
    return PreparedCurve::For(spec(), backend(), width);
  }
  testing::SlowCurve slow_curve() const { return testing::SlowCurve(curve()); }
  AffinePoint OrderTwo() const { return {{}, curve().constants().sqrt_b}; }
  Words Coordinate(const nlohmann::json& hex) const {
    return CoordinateFromHex(spec(), hex.get<std::string>());
  }

  std::vector<nlohmann::json> CasesOf(std::string_view file) const {
    std::vector<nlohmann::json> cases;
    const nlohmann::json vectors = testing::Vectors(file);
    for (const nlohmann::json& one : vectors["cases"]) {
      if (testing::Text(one["curve"]) == spec().name) cases.push_back(one);
    }
    EXPECT_FALSE(cases.empty());
    return cases;
  }

  // Each input is the bytes of a field element.
  std::vector<AffinePoint> Map(Width width, const std::vector<std::string>& inputs) const {
    std::vector<Words> uniform(inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i)
      std::memcpy(uniform[i].word, inputs[i].data(), inputs[i].size());
    PointArray points(curve(width), Timing::kConstant);
    points.AssignMapped(testing::ToPacks(uniform, spec().words(), curve(width).lanes()).data(),
                        spec().words(), 1, inputs.size());
    return PointsOf(points);
  }

  // Points of the whole curve, and so also outside the subgroup.
  std::vector<AffinePoint> RandomPoints(size_t count) const {
    testing::Random random(count);
    return Map(Width::kLanes,
               testing::RandomMessages(random, count, spec().bytes(), spec().bytes()));
  }

  PointArray ArrayOf(const std::vector<AffinePoint>& points, Width width, Timing timing) const {
    PointArray array(curve(width), timing);
    array.Resize(points.size());
    for (size_t i = 0; i < points.size(); ++i) array.Set(i, points[i]);
    return array;
  }

  static std::vector<AffinePoint> PointsOf(PointArray& array) {
    array.Canonicalize();
    std::vector<AffinePoint> points(array.size());
    for (size_t i = 0; i < points.size(); ++i) points[i] = array.Get(i);
    return points;
  }
};
CURVESUM_TEST_IN(CurveTest, testing::EveryCurve());

TEST_P(CurveTest, HasTheParametersOfTheVectors) {
  const nlohmann::json row = testing::Vectors("curves.json")[spec().name];
  const FieldSpec& field = kFields[FieldIndex(m())];
  std::vector<int> modulus = {m()};
  modulus.insert(modulus.end(), field.tail, field.tail + field.terms);
  EXPECT_EQ(row["modulus"].get<std::vector<int>>(), modulus);
  EXPECT_EQ(testing::Text(row["a"]), spec().a);
  EXPECT_EQ(testing::Text(row["b"]), spec().b);
  EXPECT_EQ(testing::Text(row["gx"]), spec().generator_x);
  EXPECT_EQ(testing::Text(row["gy"]), spec().generator_y);
  EXPECT_EQ(testing::Text(row["order"]), spec().order.substr(spec().order.find_first_not_of('0')));
  EXPECT_EQ(row["cofactor"].get<int>(), spec().cofactor);
}

TEST_P(CurveTest, MapsTheVectors) {
  std::vector<std::string> inputs;
  std::vector<AffinePoint> expected;
  for (const nlohmann::json& one : CasesOf("map.json")) {
    inputs.push_back(Unhex(one["w"]));
    expected.push_back({Coordinate(one["x"]), Coordinate(one["y"])});
  }
  for (const Width width : kWidths) EXPECT_EQ(Map(width, inputs), expected);
}

TEST_P(CurveTest, ZeroInTheMapSpoilsNoNeighbour) {
  // c = w^2 + w + a is zero for w = 0 and w = 1 on the curves with a = 0.
  testing::Random random(1);
  std::vector<std::string> inputs =
      testing::RandomMessages(random, 24, spec().bytes(), spec().bytes());
  inputs[9].assign(spec().bytes(), '\0');
  for (const Width width : kWidths) {
    const std::vector<AffinePoint> together = Map(width, inputs);
    EXPECT_EQ(together[9] == OrderTwo(), curve().constants().a == Words{});
    for (size_t i = 0; i < inputs.size(); ++i)
      EXPECT_EQ(together[i], Map(Width::kSingle, {inputs[i]})[0]) << i;
  }
}

TEST_P(CurveTest, MapsOneMessageWithAnySpecialCase) {
  testing::Random random(2);
  std::vector<std::string> inputs =
      testing::RandomMessages(random, 2, spec().bytes(), spec().bytes());
  // w + 1 maps to the negative, and with a = 0, zero maps to the point of order 2.
  inputs.push_back(inputs[0]);
  (spec().quadratic() ? inputs[2].front() : inputs[2].back()) ^= 1;
  inputs.emplace_back(spec().bytes(), '\0');
  const std::vector<AffinePoint> points = Map(Width::kSingle, inputs);
  ASSERT_EQ(points[2], -points[0]);
  const auto check = [&](const std::string& bytes, const AffinePoint& sum) {
    uint64_t uniform[2 * kMaxWords] = {};
    std::memcpy(uniform, bytes.data(), bytes.size());
    MappedPoint mapped;
    curve().kernels().map_one(curve().constants(), uniform, (bytes.size() + 7) / 8,
                              bytes.size() / spec().bytes(), mapped);
    const AffinePoint expected = slow_curve().Times(spec().cofactor, sum);
    EXPECT_EQ((AffinePoint{mapped.x, mapped.y}), expected);
    EXPECT_EQ(EncodeCompressed(spec(), {mapped.x, mapped.compressed_y}),
              EncodePoint(curve(), expected));
  };
  for (size_t i = 0; i < inputs.size(); ++i) {
    SCOPED_TRACE(i);
    check(inputs[i], points[i]);
    for (size_t j = 0; j < inputs.size(); ++j) {
      SCOPED_TRACE(j);
      check(inputs[i] + inputs[j], slow_curve().Add(points[i], points[j]));
    }
  }
}

TEST_P(CurveTest, AddsEverySpecialCaseInsideABatch) {
  const std::vector<AffinePoint> plain = RandomPoints(48);
  const AffinePoint p = plain[0];
  const AffinePoint special[] = {{}, p, -p, OrderTwo(), slow_curve().Add(p, OrderTwo())};
  for (const AffinePoint& first : special) {
    for (const AffinePoint& second : special) {
      // The pair takes a different lane each time, with ordinary packs before and after it.
      const size_t at = 8 + (&first - special + 2 * (&second - special)) % 8;
      std::vector<AffinePoint> sums(plain.begin(), plain.begin() + 24);
      std::vector<AffinePoint> terms(plain.begin() + 24, plain.end());
      sums[at] = first;
      terms[at] = second;
      std::vector<AffinePoint> expected(sums.size());
      for (size_t i = 0; i < sums.size(); ++i) expected[i] = slow_curve().Add(sums[i], terms[i]);
      for (const Width width : kWidths) {
        for (const Timing timing : {Timing::kVariable, Timing::kConstant}) {
          PointArray array = ArrayOf(sums, width, timing);
          array.Add(ArrayOf(terms, width, timing));
          ASSERT_EQ(PointsOf(array), expected) << &first - special << " + " << &second - special;
        }
      }
    }
  }
}

// The kernels leave coordinates unreduced, so equal ones need not have equal words.
TEST_P(CurveTest, DoublesAPointThatComesInTwoSpellings) {
  const std::vector<AffinePoint> plain = RandomPoints(16);
  const std::vector<AffinePoint> sums(plain.begin(), plain.begin() + 8);
  std::vector<AffinePoint> terms(plain.begin() + 8, plain.end());
  terms[3] = sums[3];
  const auto flip = [&](int bit) { terms[3].x.word[bit / 64] ^= uint64_t{1} << bit % 64; };
  const FieldSpec& field = kFields[FieldIndex(m())];
  flip(m());
  for (int t = 0; t < field.terms; ++t) flip(field.tail[t]);
  for (const Width width : kWidths) {
    PointArray array = ArrayOf(sums, width, Timing::kVariable);
    array.Add(ArrayOf(terms, width, Timing::kVariable));
    EXPECT_EQ(PointsOf(array)[3], slow_curve().Add(sums[3], sums[3]));
  }
}

TEST_P(CurveTest, SumsAnyNumberOfPoints) {
  const std::vector<AffinePoint> points = RandomPoints(41);
  AffinePoint expected;
  for (auto end = points.begin(); end != points.end();
       expected = slow_curve().Add(expected, *end++)) {
    EXPECT_EQ(ArrayOf({points.begin(), end}, Width::kLanes, Timing::kVariable).TakeSum(), expected);
  }
}

TEST_P(CurveTest, SumsWithWeights) {
  const std::vector<int64_t> factors = {1, 0, -1, 2, 77, -6, 1, INT64_MIN, INT64_MAX, 1024, 3};
  const std::vector<AffinePoint> points = RandomPoints(factors.size());
  std::vector<Weight> weights;
  AffinePoint expected;
  for (size_t i = 0; i < points.size(); ++i) {
    weights.push_back(Weight::Of(factors[i]));
    expected = slow_curve().Add(
        expected,
        slow_curve().Times(weights[i].magnitude, factors[i] < 0 ? -points[i] : points[i]));
  }
  PointArray sums(curve(Width::kLanes), Timing::kVariable);
  PointArray terms = ArrayOf(points, Width::kLanes, Timing::kVariable);
  WeightedAdder(sums.curve(), sums.timing()).Add(sums, terms, weights);
  EXPECT_EQ(sums.TakeSum(), expected);
}

TEST_P(CurveTest, SumsFewAndManyLongWeightsOfAnyPoints) {
  const size_t many = 8 + m() / 12;
  std::vector<AffinePoint> points = RandomPoints(many);
  points[1] = OrderTwo();
  points[2] = {};
  points[3] = OrderTwo();
  // The first `count` weights are long. A few go to the ladder at once, or when the short ones are
  // used up, and many never do.
  for (const auto& [count, size] :
       {std::pair<size_t, size_t>{1, 1}, {4, 7}, {5, many}, {many, many}}) {
    std::vector<Weight> weights;
    AffinePoint expected;
    for (size_t i = 0; i < size; ++i) {
      weights.push_back({i < count ? 0xb5e7 + 77 * i : i - count, i % 3 == 0});
      expected = slow_curve().Add(
          expected, slow_curve().Times(weights[i].magnitude, i % 3 == 0 ? -points[i] : points[i]));
    }
    for (const Timing timing : {Timing::kVariable, Timing::kConstant}) {
      PointArray sums(curve(Width::kLanes), timing);
      PointArray terms = ArrayOf({points.data(), points.data() + size}, Width::kLanes, timing);
      WeightedAdder(sums.curve(), sums.timing()).Add(sums, terms, weights);
      EXPECT_EQ(sums.TakeSum(), expected) << count << " of " << size;
    }
  }
}

TEST_P(CurveTest, PointsOfTheSubgroupSurviveEncoding) {
  std::vector<AffinePoint> points = RandomPoints(12);
  points.emplace_back();
  for (const AffinePoint& any : points) {
    const AffinePoint point = slow_curve().Times(spec().cofactor, any);
    EXPECT_EQ(DecodePoint(curve(), EncodePoint(curve(), point), PointForms::kCompressed).value(),
              point);
    if (spec().quadratic()) continue;
    const std::string whole = EncodeUncompressed(spec(), point);
    EXPECT_EQ(DecodePoint(curve(), whole, PointForms::kCompressedOrUncompressed).value(), point);
    EXPECT_EQ(DecodePoint(curve(), whole, PointForms::kCompressed).ok(), point.is_identity());
  }
}

TEST_P(CurveTest, RefusesTheInvalidPoints) {
  for (const nlohmann::json& one : CasesOf("invalid_points.json")) {
    const std::string why = one["why"];
    const absl::Status status =
        DecodePoint(curve(), Unhex(one["point"]), PointForms::kCompressedOrUncompressed).status();
    ASSERT_FALSE(status.ok()) << why;
    for (const auto& [cause, phrase] : {std::pair{"order", "subgroup"},
                                        {"the curve", "not on the curve"},
                                        {"spare", "spare bit"},
                                        {"too ", "length"}}) {
      if (why.find(cause) == std::string::npos) continue;
      EXPECT_NE(status.message().find(phrase), std::string_view::npos) << why << ": " << status;
    }
  }
}

}  // namespace
}  // namespace curvesum::internal
