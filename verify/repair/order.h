#ifndef CURVESUM_VERIFY_REPAIR_ORDER_H_
#define CURVESUM_VERIFY_REPAIR_ORDER_H_

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace curvesum::verify {

// Says that a change needs a fact, such as that a value is free, or that it brings one about.
struct Dependency {
  uint64_t fact;
  uint32_t change;
  uint16_t constraint;  // Among those of the change's table.
  bool is_need;
  bool is_void = false;  // Whether it no longer counts.
};

// Which end of a dependency has been done away with.
enum class Loosened : uint8_t { kNeither, kGiver, kNeeder };

struct OrderedChanges {
  std::function<absl::Status(uint32_t change)> write;
  // Is asked for the links of a cycle until it loosens one: first only if that is `free` of cost.
  std::function<absl::StatusOr<Loosened>(const Dependency& giver, const Dependency& needer,
                                         bool free)>
      loosen;
  // Gives the error for a cycle that cannot be loosened.
  std::function<absl::Status(uint32_t change)> refuse;
};

// Writes each change after all that bring about what it needs, and otherwise in the order of
// `changes`, which has each number below its size.
absl::Status WriteInOrder(std::span<const uint32_t> changes, std::vector<Dependency> dependencies,
                          const OrderedChanges& out);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPAIR_ORDER_H_
