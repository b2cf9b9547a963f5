#ifndef CURVESUM_VERIFY_REPAIR_STATEMENTS_H_
#define CURVESUM_VERIFY_REPAIR_STATEMENTS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "curvesum/verify/repair/row_change.h"
#include "curvesum/verify/repair/script_form.h"
#include "curvesum/verify/repair/target.h"

namespace curvesum::verify {

// Writes the steps of a script.
class StatementWriter {
 public:
  using Output = std::function<absl::Status(std::string_view text)>;

  StatementWriter(const ScriptForm& form, Output output)
      : form_(form), output_(std::move(output)) {}

  // `is_ours` says that an earlier step has changed the row, so that its key is guard enough.
  absl::Status Write(const Target& target, const RowChange& change, bool is_ours = false);

  uint64_t steps() const { return steps_; }

 private:
  absl::Status Step(std::string_view what, const Target& target,
                    const std::function<std::string(uint64_t step)>& text);
  absl::Status Insert(const Target& target, const RowChange& change);
  absl::Status GuardChildren(const Target& target, const RowChange& change,
                             const std::string& from);

  const ScriptForm& form_;
  Output output_;
  uint64_t steps_ = 0;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPAIR_STATEMENTS_H_
