#include "curvesum/curve/internal/window_method.h"

#include <algorithm>
#include <numeric>

#include "curvesum/field/internal/linear_map.h"

namespace curvesum::internal {

struct WindowMethod::Addition {
  const LambdaAffine* point;
  int place;  // in its run
  bool negate;
};

WindowMethod::WindowMethod(const LambdaCurve& curve, const Window& window)
    : curve_(curve),
      window_(window),
      bits_(ScalarRing::For(curve.prepared().spec()).bits()),
      run_length_((bits_ + window.folds - 1) / window.folds) {
  CURVESUM_CHECK(window.width >= kMinNafWidth && window.width <= kMaxNafWidth);
  if (window.radix == Radix::kTwo) {
    steps_ = NafSteps(window.width);
    return;
  }
  CURVESUM_CHECK(curve.koblitz());
  const PreparedCurve& prepared = curve.prepared();
  steps_ = tau_.emplace(prepared.spec(), prepared.constants().trace_a, window.width).Steps();
  if (window.folds > 1)
    multi_square_ = LinearMap::MultiSquare(prepared.base_field(), run_length_).Store(window.form);
}

void WindowMethod::Shift(LambdaPoint& point, int places) const {
  if (places == 0) return;
  tau_ ? curve_.Frobenius(point, places) : curve_.Double(point, places);
}

void WindowMethod::FillRun(LambdaPoint* run) const {
  LambdaPoint shifted;
  int source = -1;
  for (const DigitStep& step : steps_) {
    if (step.shifted != source) {
      source = step.shifted;
      shifted = run[source];
      Shift(shifted, 1);
    }
    LambdaPoint& target = run[step.target] = shifted;
    if (step.negate_shifted) target.lambda = target.lambda ^ target.z;
    curve_.Add(target, run[step.added], step.negate_added);
  }
}

WindowMethod::Multiples WindowMethod::MultiplesOf(const AffinePoint& point) const {
  if (point.is_identity()) return {};
  const size_t count = DigitCount(window_.width);
  const size_t total = count * window_.folds;
  std::vector<LambdaPoint> projective(tau_ ? count : total);
  projective[0] = curve_.Lift(point);
  for (size_t at = 0; at < projective.size(); at += count) {
    if (at > 0) Shift(projective[at] = projective[at - count], run_length_);
    FillRun(&projective[at]);
  }
  Multiples multiples = curve_.Normalize(projective);
  multiples.resize(total);
  if (projective.size() < total)
    IsTable(window_.form) ? FoldByTable(multiples) : FoldInLanes(multiples);
  return multiples;
}

void WindowMethod::FoldByTable(Multiples& multiples) const {
  const Field& field = curve_.prepared().base_field();
  const FieldKernels& kernels = FieldKernelsFor(field.backend(), field.m(), Width::kSingle);
  const size_t count = DigitCount(window_.width);
  for (size_t i = count; i < multiples.size(); ++i) {
    multiples[i] = multiples[i - count];
    kernels.apply_table(window_.form, multi_square_.data(), multiples[i].x.word);
    kernels.apply_table(window_.form, multi_square_.data(), multiples[i].lambda.word);
  }
}

void WindowMethod::FoldInLanes(Multiples& multiples) const {
  const Field& field = curve_.prepared().base_field();
  const FieldKernels& kernels = FieldKernelsFor(field.backend(), field.m(), Width::kLanes);
  CURVESUM_CHECK(window_.form == kernels.array_form);
  const size_t count = DigitCount(window_.width);
  const size_t lanes = kernels.lanes;
  const size_t words = WordsOf(field.m());
  const size_t packs = (2 * count + lanes - 1) / lanes;
  WordBuffer buffer(packs * lanes * words, 0);
  // Calls copy(a word of the run, its place in the buffer). A point takes two neighbouring lanes.
  const auto for_each_word = [&](LambdaAffine* run, auto copy) {
    for (size_t i = 0; i < count; ++i) {
      uint64_t* at = &buffer[PackedOffset(2 * i, words, lanes)];
      for (size_t w = 0; w < words; ++w, at += lanes) {
        copy(run[i].x.word[w], at[0]);
        copy(run[i].lambda.word[w], at[1]);
      }
    }
  };
  for_each_word(multiples.data(), [](uint64_t word, uint64_t& packed) { packed = word; });
  for (size_t first = count; first < multiples.size(); first += count) {
    kernels.apply_matrix(multi_square_.data(), buffer.data(), packs);
    for_each_word(&multiples[first], [](uint64_t& word, uint64_t packed) { word = packed; });
  }
}

void WindowMethod::AppendAdditions(const Term& term, std::vector<Addition>& additions) const {
  if (term.multiples.empty()) return;
  const std::vector<Digit> digits =
      tau_ ? tau_->Recode(term.scalar) : Naf(term.scalar, bits_, window_.width);
  additions.reserve(additions.size() + digits.size());
  for (const Digit& digit : digits) {
    // The last run takes any places that are left over.
    const int run = std::min(digit.place / run_length_, window_.folds - 1);
    additions.push_back({&term.multiples[run * DigitCount(window_.width) + digit.index()],
                         digit.place - run * run_length_, digit.negative()});
  }
}

LambdaPoint WindowMethod::Sum(std::initializer_list<Term> terms) {
  std::vector<Addition> additions;
  for (const Term& term : terms) term.method.AppendAdditions(term, additions);
  if (additions.empty()) return {};

  // A counting sort, top place first, since comparisons would be mispredicted.
  int top = 0;
  for (const Addition& addition : additions) top = std::max(top, addition.place);
  std::vector<uint16_t> ends(top + 1);
  for (const Addition& addition : additions) ++ends[top - addition.place];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<const Addition*> sorted(additions.size());
  for (const Addition& addition : additions) sorted[--ends[top - addition.place]] = &addition;

  const WindowMethod& method = terms.begin()->method;
  LambdaPoint sum;
  int place = top;
  for (const Addition* addition : sorted) {
    method.Shift(sum, place - addition->place);
    place = addition->place;
    method.curve_.Add(sum, *addition->point, addition->negate);
  }
  method.Shift(sum, place);
  return sum;
}

}  // namespace curvesum::internal
