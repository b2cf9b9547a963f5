// Inversion in each field. Every single operation depends on the one before, and a random term is
// added in between, so that table look-ups spread over the whole table.

#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/bench/each_field.h"
#include "curvesum/bench/invert/euclid.h"
#include "curvesum/bench/invert/openssl_field.h"
#include "curvesum/bench/support.h"
#include "curvesum/invert/invert.h"

namespace curvesum::bench {
namespace {

using internal::Words;

constexpr size_t kCount = 1024;

std::vector<Words> RandomWords(int m) {
  std::mt19937_64 random(m);
  std::vector<Words> values(kCount);
  for (Words& value : values) {
    for (int i = 0; 64 * i < m; ++i) value.word[i] = random() >> std::max(0, 64 * (i + 1) - m);
  }
  return values;
}

template <int kM>
std::vector<FieldElement<kM>> RandomElements() {
  std::vector<FieldElement<kM>> elements;
  for (const Words& value : RandomWords(kM)) {
    std::copy_n(value.word, internal::WordsOf(kM),
                internal::ElementAccess::WordsAt(&elements.emplace_back()));
  }
  return elements;
}

// Times x = step(x, term), after a first round that builds any tables.
template <class T, class Step>
void TimeChain(benchmark::State& state, const std::vector<T>& terms, Step step) {
  T x = step(terms[0], terms[1]);
  size_t i = 0;
  for (auto _ : state) x = step(x, terms[++i % kCount]);
  benchmark::DoNotOptimize(x);
  PerItem(state, 1);
}

void TimeOpenSsl(benchmark::State& state, int m) {
  OpenSslField field(m);
  std::vector<OpenSslField::Number> terms;
  for (const Words& value : RandomWords(m)) terms.push_back(OpenSslField::NumberOf(value));
  const OpenSslField::Number x = OpenSslField::NumberOf({});
  const OpenSslField::Number sum = OpenSslField::NumberOf({});
  field.Invert(terms[0].get(), x.get());
  size_t i = 0;
  for (auto _ : state) {
    BN_GF2m_add(sum.get(), x.get(), terms[++i % kCount].get());
    field.Invert(sum.get(), x.get());
  }
  PerItem(state, 1);
}

template <int kM>
void Register() {
  using Element = FieldElement<kM>;
  const auto add = [](const char* name, auto run) {
    benchmark::RegisterBenchmark(absl::StrCat(name, "/", kM), run);
  };
  const auto ours = [&](const char* name, auto step) {
    add(name, [step](benchmark::State& state) { TimeChain(state, RandomElements<kM>(), step); });
  };
  const auto baseline = [&](const char* name, Words (*step)(const Words&, const Words&)) {
    add(name, [step](benchmark::State& state) { TimeChain(state, RandomWords(kM), step); });
  };
  add("OpenSsl", [](benchmark::State& state) { TimeOpenSsl(state, kM); });
  ours("Multiply", [](const Element& x, const Element& y) { return x * y; });
  ours("Invert", [](const Element& x, const Element& y) { return Invert(x + y); });
  ours("InvertVartime", [](const Element& x, const Element& y) { return InvertVartime(x + y); });
  ours("InvertBlinded", [](const Element& x, const Element& y) { return *InvertBlinded(x + y); });
  add("InvertBatch", [](benchmark::State& state) {
    std::vector<Element> elements = RandomElements<kM>();
    InvertBatch<kM>(elements);
    for (auto _ : state) InvertBatch<kM>(elements);
    PerItem(state, kCount);
  });
  baseline("Comb", Euclid<kM>::CombMultiply);
  baseline("Extended",
           [](const Words& x, const Words& y) { return Euclid<kM>::InvertExtended(x ^ y); });
  baseline("Binary",
           [](const Words& x, const Words& y) { return Euclid<kM>::InvertBinary(x ^ y); });
  baseline("Almost",
           [](const Words& x, const Words& y) { return Euclid<kM>::InvertAlmost(x ^ y); });
  baseline("DivideExtended",
           [](const Words& x, const Words& y) { return Euclid<kM>::DivideExtended(y, x ^ y); });
  baseline("DivideBinary",
           [](const Words& x, const Words& y) { return Euclid<kM>::DivideBinary(y, x ^ y); });
}

[[maybe_unused]] const bool kRegistered = (ForEachField([](auto m) { Register<m>(); }), true);

}  // namespace
}  // namespace curvesum::bench
