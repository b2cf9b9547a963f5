#include "curvesum/bench/curve/methods.h"

#include <memory>

#include "absl/strings/str_cat.h"
#include "curvesum/bench/curve/affine_halving.h"
#include "curvesum/curve/internal/secret_multiply.h"
#include "curvesum/curve/internal/vartime_multiply.h"

namespace curvesum::bench {
namespace {

using internal::AffinePoint;
using internal::HalvingMethod;
using internal::LambdaCurve;
using internal::MapForm;
using internal::PreparedCurve;
using internal::Radix;
using internal::Window;
using internal::WindowMethod;

bool HasGenerator(Form form) { return form == Form::kG || form == Form::kGPlusLQ; }
bool IsDouble(Form form) { return form == Form::kGPlusLQ || form == Form::kPPlusLQ; }

std::string NameOf(Form form, std::string_view method) {
  constexpr std::string_view kForms[] = {"kP", "kG", "kG+lQ", "kP+lQ"};
  return absl::StrCat(kForms[static_cast<int>(form)], ".", method);
}

// The windows of the two terms, with the multiples of G if the form has it.
struct Windows {
  Windows(const LambdaCurve& group, Form form, const Window& of_k, const Window& of_l)
      : first(group, of_k), second(group, IsDouble(form) ? of_l : Window{Radix::kTwo, 2}) {
    if (HasGenerator(form)) kept = first.MultiplesOf(GeneratorOf(group.prepared().spec()));
  }

  // Calls sum(multiples of the first point, multiples of Q). Those of an absent Q are empty.
  template <class Sum>
  internal::LambdaPoint Apply(Form form, const Operands& in, Sum sum) const {
    const WindowMethod::Multiples of_q = second.MultiplesOf(IsDouble(form) ? in.q : AffinePoint{});
    return HasGenerator(form) ? sum(kept, of_q) : sum(first.MultiplesOf(in.p), of_q);
  }

  WindowMethod first, second;
  WindowMethod::Multiples kept;
};

Method Ladder(const PreparedCurve& curve) {
  return {"kP.ladder", Form::kP, [&curve]() -> Multiplier {
            const int bits = internal::ScalarRing::For(curve.spec()).bits();
            return [&curve, bits](const Operands& in) {
              return MultiplyByLadder(curve, in.p, in.k, bits);
            };
          }};
}

Method Comb(const PreparedCurve& curve) {
  return {"kG.comb", Form::kG, [&curve]() -> Multiplier {
            return [comb = internal::Comb(curve, GeneratorOf(curve.spec()))](const Operands& in) {
              return comb.Multiply(in.k);
            };
          }};
}

// A second term has the same radix and folds, and a width of 5.
Method ByWindow(const LambdaCurve& group, Form form, Radix radix, int width, int folds,
                bool in_lanes = false) {
  const std::string name = absl::StrCat(radix == Radix::kTau ? "tau" : "double", ".w", width, ".s",
                                        folds, in_lanes ? ".lanes" : "");
  return {
      NameOf(form, name), form, [=]() -> Multiplier {
        const internal::Field& field = group.prepared().base_field();
        const MapForm table =
            in_lanes
                ? FieldKernelsFor(field.backend(), field.m(), internal::Width::kLanes).array_form
                : internal::TableFormFor(group.prepared().spec());
        const auto windows = std::make_shared<Windows>(
            group, form, Window{radix, width, folds, table}, Window{radix, 5, folds, table});
        return [=](const Operands& in) {
          return group.Lower(windows->Apply(form, in, [&](const auto& a, const auto& b) {
            return WindowMethod::Sum({{windows->first, a, in.k}, {windows->second, b, in.l}});
          }));
        };
      }};
}

Method ByHalving(const LambdaCurve& group, Form form, int width, MapForm table) {
  return {NameOf(form, absl::StrCat("halve.w", width, ".t", BlockBits(table))), form,
          [=]() -> Multiplier {
            const auto halving = std::make_shared<HalvingMethod>(group, table);
            return [=](const Operands& in) {
              return group.Lower(IsDouble(form) ? halving->Sum(width, {{in.p, in.k}, {in.q, in.l}})
                                                : halving->Sum(width, {{in.p, in.k}}));
            };
          }};
}

Method ByAffineHalving(const LambdaCurve& group, Form form, int width) {
  return {NameOf(form, absl::StrCat("halve-affine.w", width)), form, [=]() -> Multiplier {
            const auto halving = std::make_shared<HalvingMethod>(
                group, internal::TableFormFor(group.prepared().spec()));
            const auto windows = std::make_shared<Windows>(group, form, Window{Radix::kTwo, width},
                                                           Window{Radix::kTwo, 5});
            return [=](const Operands& in) {
              return group.Lower(windows->Apply(form, in, [&](const auto& a, const auto& b) {
                return SumByAffineHalving(group, *halving, {{width, a, in.k}, {5, b, in.l}});
              }));
            };
          }};
}

}  // namespace

std::vector<Method> MethodsOf(const PreparedCurve& curve) {
  const LambdaCurve group(curve);
  std::vector<Method> methods = {
      Ladder(curve),
      Comb(curve),
      ByWindow(group, Form::kP, Radix::kTwo, 5, 1),
      ByWindow(group, Form::kG, Radix::kTwo, 8, 16),
      ByWindow(group, Form::kGPlusLQ, Radix::kTwo, 6, 1),
      ByWindow(group, Form::kPPlusLQ, Radix::kTwo, 5, 1),
  };
  if (group.koblitz()) {
    const auto add = [&](Form form, int width, std::initializer_list<int> all_folds) {
      for (const int folds : all_folds)
        methods.push_back(ByWindow(group, form, Radix::kTau, width, folds));
    };
    add(Form::kP, 4, {4});
    add(Form::kP, 5, {1, 2, 4, 8});
    for (const int width : {4, 5}) {
      for (const int folds : {6, 10})
        methods.push_back(ByWindow(group, Form::kP, Radix::kTau, width, folds, /*in_lanes=*/true));
    }
    add(Form::kG, 8, {2, 4, 16});
    add(Form::kGPlusLQ, 6, {2});
    add(Form::kGPlusLQ, 8, {2});
    add(Form::kPPlusLQ, 5, {2, 4});
  }
  if (curve.constants().trace_a) {
    const MapForm best = internal::TableFormFor(curve.spec());
    for (const MapForm table : {MapForm::kTable4, MapForm::kTable6, MapForm::kTable8}) {
      if (table == best || !curve.spec().quadratic())
        methods.push_back(ByHalving(group, Form::kP, 4, table));
    }
    methods.push_back(ByHalving(group, Form::kP, 2, best));
    methods.push_back(ByHalving(group, Form::kP, 5, best));
    methods.push_back(ByHalving(group, Form::kPPlusLQ, 5, best));
    methods.push_back(ByAffineHalving(group, Form::kP, 5));
    methods.push_back(ByAffineHalving(group, Form::kGPlusLQ, 6));
  }
  return methods;
}

}  // namespace curvesum::bench
