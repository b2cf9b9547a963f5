#include "curvesum/invert/internal/inverter.h"

#include <algorithm>
#include <string>
#include <vector>

#include "curvesum/field/internal/lazy.h"
#include "curvesum/field/internal/linear_map.h"
#include "curvesum/field/internal/scratch.h"
#include "curvesum/field/internal/wipe_stack.h"
#include "curvesum/invert/internal/built_in_plans.h"

namespace curvesum::internal {

CURVESUM_DEFINE_TABLE_FINDER(FindInvertKernels, PerField<InvertKernels>, kInvertKernels)

namespace {

Width WidthOf(PlanUse use) { return use == PlanUse::kLanes ? Width::kLanes : Width::kSingle; }

size_t IndexOf(const std::vector<int>& list, int value) {
  return std::ranges::find(list, value) - list.begin();
}

}  // namespace

MapForm MapFormOf(const Field& field, int block_bits, PlanUse use) {
  if (block_bits != 0) return static_cast<MapForm>(block_bits);
  return FieldKernelsFor(field.backend(), field.m(), WidthOf(use)).power_form;
}

Inverter::Inverter(const Field& field, const Plan& plan, PlanUse use)
    : m_(field.m()), lanes_(FieldKernelsFor(field.backend(), field.m(), WidthOf(use)).lanes) {
  const PerField<InvertKernels>* kernels = FindInvertKernels(field.backend());
  CURVESUM_CHECK(kernels != nullptr);
  CURVESUM_CHECK(ValidatePlan(plan, field.m(), use).ok());
  kernels_ = &kernels->For(field.m(), WidthOf(use));

  program_.invert = kernels_->interpret;
  const std::string signature = SignatureOf(plan);
  for (const StraightLine& line : kernels_->straight_lines) {
    if (line.plan != nullptr && line.plan == signature) program_.invert = line.invert;
  }
  program_.form = MapFormOf(field, plan.block_bits, use);
  const std::vector<int> tables = TablesOf(plan);
  const size_t map_bytes = StoredMapBytes(field.m(), program_.form);
  maps_ = MapMemory(tables.size() * map_bytes);
  for (size_t i = 0; i < tables.size(); ++i) {
    LinearMap::StoreMultiSquare(field, tables[i], program_.form, maps_.data() + i * map_bytes);
  }

  std::vector<int> values = {1};
  for (const PlanStep& step : plan.steps) {
    program_.steps[program_.size++] = {
        .map = step.table ? maps_.data() + IndexOf(tables, step.b) * map_bytes : nullptr,
        .squarings = static_cast<uint16_t>(step.b),
        .base = static_cast<uint8_t>(IndexOf(values, step.a - step.b)),
        .factor = static_cast<uint8_t>(IndexOf(values, step.b)),
    };
    values.push_back(step.a);
  }
}

void Inverter::InvertBatch(const uint64_t* in, uint64_t* out, size_t count) const {
  // Small batches stay on the stack, where an allocation would be a noticeable part of their time.
  constexpr size_t kInlineWords = 512;
  Scratch<kInlineWords> scratch(/*secret=*/true);
  uint64_t* words = scratch.Reserve(InvertBatchScratchWords(count, m_, lanes_));
  WipingStack(1024 + StackBytesOfPacks(program_.size + kKernelFramePacks, WordsOf(m_), lanes_),
              [&] { kernels_->invert_batch(program_, in, out, count, words); });
}

const Inverter& Inverter::For(Backend backend, int m, PlanUse use) {
  static Lazy<Inverter> inverters[kBackendCount][kFieldCount][kPlanUseCount];
  return inverters[static_cast<int>(backend)][FieldIndex(m)][static_cast<int>(use)].Get(
      [&] { return Inverter(Field(backend, m), BuiltInPlan(backend, m, use), use); });
}

}  // namespace curvesum::internal
