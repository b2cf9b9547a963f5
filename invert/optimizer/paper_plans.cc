#include "curvesum/invert/optimizer/paper_plans.h"

#include <algorithm>

#include "curvesum/field/internal/check.h"

namespace curvesum::optimizer {
namespace {

using internal::PlanStep;

struct Row {
  int m;
  std::string_view label;
  std::vector<int> squarings;
  std::vector<int> tables;
};

std::vector<Row> Rows() {
  return {
      {127, "TF", {1, 1, 1, 3, 7, 7, 21, 21, 63}, {}},
      {127, "ML", {1, 1, 1, 3, 7, 7, 21, 21, 63}, {7, 21, 63}},
      {127, "ST", {1, 1, 2, 5, 1, 11, 21, 21, 63}, {5, 11, 21, 63}},
      {127, "VT", {1, 2, 2, 4, 1, 11, 21, 21, 63}, {11, 21, 63}},
      {163, "TF", {1, 1, 2, 5, 10, 20, 1, 40, 81}, {}},
      {163, "ML/ST/VT(H)", {1, 1, 2, 5, 10, 20, 1, 40, 81}, {5, 10, 20, 40, 81}},
      {163, "VT(W)", {1, 2, 2, 4, 10, 20, 1, 41, 81}, {10, 20, 41, 81}},
      {193, "TF", {1, 1, 3, 6, 12, 24, 48, 96}, {}},
      {193, "ML/ST", {1, 1, 3, 6, 12, 24, 48, 96}, {6, 12, 24, 48, 96}},
      {193, "VT", {1, 2, 4, 4, 12, 24, 48, 96}, {12, 24, 48, 96}},
      {233, "TF", {1, 1, 1, 3, 4, 7, 11, 29, 58, 116}, {}},
      {233, "ML", {1, 1, 1, 3, 4, 7, 11, 29, 58, 116}, {7, 11, 29, 58, 116}},
      {233, "ST", {1, 1, 1, 3, 7, 1, 15, 29, 58, 116}, {7, 15, 29, 58, 116}},
      {233, "VT", {1, 1, 3, 2, 6, 1, 15, 29, 58, 116}, {15, 29, 58, 116}},
      {239, "TF", {1, 1, 1, 3, 7, 14, 28, 7, 56, 119}, {}},
      {239, "ML/ST/VT(H)", {1, 1, 1, 3, 7, 14, 28, 7, 56, 119}, {7, 14, 28, 56, 119}},
      {239, "VT(W)", {1, 1, 3, 2, 6, 14, 28, 56, 14, 126}, {14, 28, 56, 126}},
      {283, "TF", {1, 1, 1, 3, 3, 7, 17, 34, 68, 10, 136}, {}},
      {283, "ML(W)", {1, 1, 1, 3, 3, 7, 17, 34, 68, 10, 136}, {17, 34, 68, 136}},
      {283, "ML(H)", {1, 1, 1, 3, 3, 7, 17, 34, 68, 10, 136}, {10, 17, 34, 68, 136}},
      {283, "ST/VT", {1, 2, 4, 1, 8, 1, 18, 35, 1, 71, 141}, {18, 35, 71, 141}},
      {409, "TF", {1, 1, 3, 6, 12, 3, 24, 51, 102, 204}, {}},
      {409, "ML/ST/VT", {1, 1, 3, 6, 12, 3, 24, 51, 102, 204}, {24, 51, 102, 204}},
      {571, "TF", {1, 1, 1, 3, 4, 11, 22, 7, 44, 95, 95, 285}, {}},
      {571, "ML", {1, 1, 1, 3, 4, 11, 22, 7, 44, 95, 95, 285}, {22, 44, 95, 285}},
      {571, "ST/VT", {1, 1, 2, 2, 7, 7, 14, 35, 70, 5, 145, 285}, {35, 70, 145, 285}},
  };
}

// Extends `steps` to the whole row, if it can. A step may add its b to any earlier value.
bool Complete(const Row& row, std::vector<PlanStep>& steps) {
  std::vector<int> values = {1};
  for (const PlanStep& step : steps) values.push_back(step.a);
  if (steps.size() == row.squarings.size()) return values.back() == row.m - 1;
  const int b = row.squarings[steps.size()];
  if (!std::ranges::binary_search(values, b)) return false;
  for (auto base = values.rbegin(); base != values.rend() && *base + b > values.back(); ++base) {
    steps.push_back({.a = *base + b, .b = b, .table = std::ranges::binary_search(row.tables, b)});
    if (Complete(row, steps)) return true;
    steps.pop_back();
  }
  return false;
}

internal::Plan PlanOf(const Row& row) {
  internal::Plan plan = {.block_bits = row.tables.empty() ? 0 : 8, .steps = {}};
  if (!Complete(row, plan.steps)) internal::Die("a row of the paper's table is not a chain");
  return plan;
}

}  // namespace

std::vector<PaperPlan> PaperPlans() {
  std::vector<PaperPlan> plans;
  for (const Row& row : Rows()) plans.push_back({row.m, row.label, PlanOf(row)});
  return plans;
}

internal::Plan PaperHaswellPlan(int m) {
  for (const Row& row : Rows()) {
    if (row.m == m && (row.label.ends_with("VT") || row.label.ends_with("VT(H)"))) {
      return PlanOf(row);
    }
  }
  internal::Die("the paper has no plan for this field");
}

}  // namespace curvesum::optimizer
