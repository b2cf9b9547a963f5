// The public field and inversion library, and the classical methods as cross-checks.

#include "curvesum/invert/invert.h"

#include "curvesum/bench/each_field.h"
#include "curvesum/bench/invert/euclid.h"
#include "curvesum/bench/invert/openssl_field.h"
#include "curvesum/field/internal/field.h"
#include "curvesum/tests/support/backends.h"
#include "curvesum/tests/support/elements.h"

namespace curvesum {
namespace {

using internal::Words;

std::string BytesOf(int m, const Words& value) {
  std::string bytes(internal::BytesOf(m), '\0');
  ToBigEndian(value, internal::BytesOf(m), bytes.data());
  return bytes;
}

// The results of every public way of inverting, as bytes.
template <int kM>
std::vector<std::vector<std::string>> Inverses(const std::vector<Words>& values) {
  std::vector<FieldElement<kM>> elements;
  elements.reserve(values.size());
  for (const Words& value : values)
    elements.push_back(FieldElement<kM>::FromBytes(BytesOf(kM, value)).value());
  std::vector<FieldElement<kM>> in_place = elements;
  InvertBatch<kM>(in_place);
  std::vector<FieldElement<kM>> apart(elements.size());
  InvertBatch<kM>(elements, apart).IgnoreError();
  std::vector<std::vector<std::string>> results;
  for (size_t i = 0; i < elements.size(); ++i) {
    const FieldElement<kM>& x = elements[i];
    results.emplace_back();
    for (const auto& inverse :
         {Invert(x), InvertVartime(x), InvertBlinded(x).value(), in_place[i], apart[i]}) {
      results.back().push_back(inverse.ToBytes());
    }
  }
  return results;
}

using InvertTest = testing::BackendTest;
CURVESUM_TEST_IN(InvertTest, testing::EveryField());

TEST_P(InvertTest, EveryMethodAgreesWithOpenSsl) {
  for (const int random_count : {0, 40}) {
    const std::vector<Words> values = testing::SampleElements(m(), random_count);
    std::vector<std::vector<std::string>> results;
    bench::ForEachField([&](auto field) {
      if (field == m()) results = Inverses<field>(values);
    });
    ASSERT_EQ(results.size(), values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      EXPECT_EQ(results[i],
                std::vector(5, BytesOf(m(), bench::OpenSslField(m()).Invert(values[i]))))
          << i;
    }
  }
}

// a * b, then 1/a three ways, then b/a two ways.
template <int kM>
std::vector<Words> Classical(const Words& a, const Words& b) {
  using Euclid = bench::Euclid<kM>;
  return {Euclid::CombMultiply(a, b), Euclid::InvertExtended(a),    Euclid::InvertBinary(a),
          Euclid::InvertAlmost(a),    Euclid::DivideExtended(b, a), Euclid::DivideBinary(b, a)};
}

TEST_P(InvertTest, TheClassicalMethodsAgree) {
  const internal::Field field(backend(), m());
  const std::vector<Words> values = testing::SampleElements(m(), 20);
  for (size_t i = 1; i < values.size(); ++i) {
    const Words& a = values[i];
    const Words& b = values[7 * i % values.size()];
    Words inverse = a;
    internal::InvertElement(m(), inverse.word);
    const Words quotient = field.Multiply(b, inverse);
    std::vector<Words> results;
    bench::ForEachField([&](auto degree) {
      if (degree == m()) results = Classical<degree>(a, b);
    });
    EXPECT_EQ(results,
              std::vector({field.Multiply(a, b), inverse, inverse, inverse, quotient, quotient}))
        << i;
  }
}

using Element = FieldElement<233>;

TEST(FieldElement, HasTheArithmeticOfAField) {
  for (const Words& value : testing::SampleElements(233, 20)) {
    const Element x = Element::FromBytes(BytesOf(233, value)).value();
    EXPECT_EQ(x + x, Element());
    EXPECT_NE(x + Element::One(), x);
    EXPECT_EQ(x.Square().ToBytes(), BytesOf(233, testing::SlowMultiply(233, value, value)));
    EXPECT_EQ(x * (x + Element::One()), x.Square() + x);
    EXPECT_EQ(x.SquareRoot().Square(), x);
    EXPECT_EQ(x.HalfTrace().Square() + x.HalfTrace(), x.Trace() ? x + Element::One() : x);
  }
}

TEST(FieldElement, RefusesBadBytes) {
  EXPECT_EQ(Element::FromBytes("abc").status().message(),
            "not an element of GF(2^233): its length in bytes is 3, not 30");
  EXPECT_EQ(Element::FromBytes(std::string(30, '\2')).status().message(),
            "not an element of GF(2^233): a spare bit is set");
}

TEST(InvertBatch, RefusesSpansThatDoNotMatchAndChangesNothing) {
  const std::vector<Element> before(6, Element::FromBytes(std::string(30, '\1')).value());
  std::vector<Element> elements = before;
  const std::span<Element> all(elements);
  EXPECT_EQ(InvertBatch(all.first(2), all.last(3)).message(),
            "InvertBatch has 2 inputs and room for 3 outputs");
  EXPECT_FALSE(InvertBatch(all.first(4), all.last(4)).ok());
  EXPECT_FALSE(InvertBatch(all.last(4), all.first(4)).ok());
  EXPECT_EQ(elements, before);
  EXPECT_TRUE(InvertBatch(all.first(0), all.first(0)).ok());
  EXPECT_TRUE(InvertBatch(all.first(3), all.last(3)).ok());
  EXPECT_TRUE(InvertBatch(all.first(3), all.first(3)).ok());
  EXPECT_EQ(elements, std::vector(6, Invert(before[0])));
}

}  // namespace
}  // namespace curvesum
