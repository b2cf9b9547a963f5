// A user's program, which calls everything in the public headers.

#include <cstdio>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/curve/multiply.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/curve_hasher.h"
#include "curvesum/hash/multiset.h"
#include "curvesum/hash/record.h"
#include "curvesum/invert/invert.h"

namespace {

using namespace curvesum;

int failures = 0;

void Expect(bool condition, std::source_location place = std::source_location::current()) {
  if (condition) return;
  std::printf("line %u failed\n", place.line());
  ++failures;
}

void Multisets() {
  const Digest stored =
      Digest::Parse(
          "gls254-blake3:51c64af6db0ecd4e028806331f6d977158416a367e7aa75aedbaa12aedf00c2b")
          .value();
  const MultisetOptions options = {.domain = "orders", .constant_time = true};
  Multiset set = Multiset::Create(stored.suite(), options).value();
  set.AddAll(std::vector<std::string_view>{"apple", ""});
  set.Add("apple");
  set.Add("pear", -1);
  set.Remove("pear", 2);
  Multiset copy = set;
  Expect(copy.Merge(stored).ok() && copy.Subtract(set.digest()).ok());
  Expect(copy.digest().ToString() == stored.ToString());
  Expect(Digest::FromBytes(Suite(), stored.bytes()).value() == set.digest());
}

void Records() {
  Record typed;
  typed.AddNull("a").AddBool("b", true).AddNumber("c", 0.5).AddNumber("d", 0.5F).AddNumber("e", 7);
  typed.AddDate("f", 1).AddTimestamp("g", 1, 5'000'000).AddText("h", "A");
  Record read;
  read.AddNull("A").AddText("b", "t", ValueType::kBool).AddText("c", ".50", ValueType::kNumber);
  read.AddText("d", "0.5", ValueType::kText).AddText("e", "7");
  read.AddText("f", "1970-01-02", ValueType::kDate).AddText("h", "41", ValueType::kHex);
  read.AddText("g", "1970-01-01T00:00:01.005Z", ValueType::kTimestamp);
  Expect(typed.Encode().value() == read.Encode().value());
  Expect(Record().AddText("v", "x").Encode().value() == "\x01v\x02x");
}

void Points() {
  const Suite suite = Suite::FromName("K-233").value();
  const Curve curve = Curve::FromName("sect233k1").value();
  Expect(suite.name() == "sect233k1-blake3" && suite.security_bits() == 111);
  Expect(suite.curve() == curve && Suite::All()[0] == Suite() &&
         Curve::All()[0].name() == "gls254");

  const CurveHasher hasher = CurveHasher::Create(suite, "tag").value();
  const std::string_view messages[] = {"m"};
  const Point p = hasher.HashToCurve("m");
  const PointBatch batch = hasher.HashToCurveBatch(messages);
  Expect(batch.size() == 1 && batch[0] == p && batch.bytes(0) == p.Encode());
  Expect(hasher.EncodeToCurveBatch(messages)[0] == hasher.EncodeToCurve("m"));
  Expect(Point::Decode(p.curve(), p.EncodeUncompressed().value()).value() == p);
  Expect(p.Add(-p).value() == Point(curve) && Point().is_identity());

  const Point g = Point::Generator(curve);
  const Point sum = Multiply(p, "k")->Add(MultiplyGenerator(curve, "l").value()).value();
  Expect(MultiplyDoubleVartime("k", p, "l", g).value() == sum);
  Expect(MultiplyVartime(g, "l").value() == MultiplyGeneratorVartime(curve, "l").value());
  Expect(Multiply(p, curve.order())->is_identity());
  Expect(!Multiply(p, std::string(kMaxScalarBytes + 1, 'k')).ok());
}

void Fields() {
  using Element = FieldElement<127>;
  const Element x = Element::FromBytes("0123456789abcdef").value();
  const Element c = x.Square() + x;
  Expect(x.ToBytes() == "0123456789abcdef" && x.Square().SquareRoot() == x);
  Expect(!c.Trace() && c.HalfTrace().Square() + c.HalfTrace() == c);
  Expect(Invert(x) * x == Element::One() && InvertVartime(x) == InvertBlinded(x).value());
  std::vector<Element> in(20, x);
  std::vector<Element> out(20);
  InvertBatch<127>(in);
  Expect(InvertBatch<127>(in, out).ok() && out.back() == x && in.back() == Invert(x));
  Expect(!BackendName()->empty() && SupportedBackendNames()[0] == "portable");
}

}  // namespace

int main() {
  Multisets();
  Records();
  Points();
  Fields();
  return failures == 0 ? 0 : 1;
}
