#ifndef CURVESUM_VERIFY_REPAIR_PLAN_H_
#define CURVESUM_VERIFY_REPAIR_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/verify/repair/order.h"
#include "curvesum/verify/repair/row_change.h"
#include "curvesum/verify/repair/statements.h"
#include "curvesum/verify/repair/target.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sql/dialect.h"

namespace curvesum::verify {

// The changes of a script, which it puts in an order that the tables' keys allow.
class Plan {
 public:
  explicit Plan(MemoryLimits memory) : memory_(memory), free_(5, memory.list_bytes()) {}

  // Returns its number.
  uint32_t AddTarget(Target target);
  const Target& target(uint32_t number) const { return targets_[number]; }

  absl::Status Add(const RowChange& change);

  // It is called once.
  absl::Status Write(StatementWriter& writer);

 private:
  // What has been done to a change so as to break a cycle. Both are by column.
  struct Detour {
    std::map<size_t, SqlCell> parked;  // An early step has given the row these values.
    std::vector<size_t> postponed;     // These are NULL until a last step.
  };

  absl::Status WriteFree(RowChange::Kind kind, StatementWriter& writer) const;
  absl::StatusOr<RowChange> Bound(uint32_t number) const;
  absl::Status WriteBound(uint32_t number, StatementWriter& writer);
  absl::StatusOr<Loosened> Loosen(const Dependency& giver, const Dependency& needer, bool free,
                                  StatementWriter& writer);
  absl::Status WriteIn(const RowChange& change, StatementWriter& writer,
                       bool is_ours = false) const;

  MemoryLimits memory_;
  std::deque<Target> targets_;
  BucketStore free_;  // By their kind, the changes that no key binds to another.

  // The others lie in a file, each up to its end.
  Descriptor bound_;
  std::vector<uint64_t> ends_;
  std::vector<RowChange::Kind> kinds_;
  std::vector<Dependency> dependencies_;
  std::map<uint32_t, Detour> detours_;
  uint32_t placeholders_ = 0;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPAIR_PLAN_H_
