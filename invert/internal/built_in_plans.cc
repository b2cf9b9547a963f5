#include "curvesum/invert/internal/built_in_plans.h"

namespace curvesum::internal {
namespace {

// The chains for Haswell in table 2 of Maitin-Shepard, "Optimal software-implemented Itoh-Tsujii
// inversion".
std::vector<PlanStep> PaperChain(int m) {
  switch (m) {
    case 127:
      return {{2, 1},         {4, 2},         {6, 2},         {10, 4},        {11, 1},
              {21, 11, true}, {42, 21, true}, {63, 21, true}, {126, 63, true}};
    case 163:
      return {{2, 1},         {3, 1},  {5, 2},         {10, 5, true},  {20, 10, true},
              {40, 20, true}, {41, 1}, {81, 40, true}, {162, 81, true}};
    case 193:
      return {{2, 1},         {4, 2},         {8, 4},         {12, 4},
              {24, 12, true}, {48, 24, true}, {96, 48, true}, {192, 96, true}};
    case 233:
      return {{2, 1},  {3, 1},         {6, 3},         {8, 2},          {14, 6},
              {15, 1}, {29, 15, true}, {58, 29, true}, {116, 58, true}, {232, 116, true}};
    case 239:
      return {{2, 1},         {3, 1},         {4, 1},        {7, 3},          {14, 7, true},
              {28, 14, true}, {56, 28, true}, {63, 7, true}, {119, 56, true}, {238, 119, true}};
    case 283:
      return {{2, 1},         {4, 2},         {8, 4},  {9, 1},          {17, 8},         {18, 1},
              {35, 18, true}, {70, 35, true}, {71, 1}, {141, 71, true}, {282, 141, true}};
    case 409:
      return {{2, 1},  {3, 1},         {6, 3},          {12, 6},          {24, 12},
              {27, 3}, {51, 24, true}, {102, 51, true}, {204, 102, true}, {408, 204, true}};
    case 571:
      return {{2, 1},          {3, 1},   {5, 2},           {7, 2},
              {14, 7},         {21, 7},  {35, 14},         {70, 35, true},
              {140, 70, true}, {145, 5}, {285, 145, true}, {570, 285, true}};
    default:
      Die("no plan for this field");
  }
}

}  // namespace

Plan BuiltInPlan(Backend /*backend*/, int m, PlanUse use) {
  return {.block_bits = use == PlanUse::kVariableTime ? 8 : 0, .steps = PaperChain(m)};
}

}  // namespace curvesum::internal
