// Finds what the names in a command stand for.

#ifndef CURVESUM_VERIFY_JOB_OPERAND_H_
#define CURVESUM_VERIFY_JOB_OPERAND_H_

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/verify/job/diff_flags.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// Something that the user named, or one of its tables.
struct Operand {
  std::string name;
  input::Flags flags = {};
  Side side = {};
  std::optional<input::TableOutline> table = {};  // Set for a table of a database or of a folder.
};

// A dataset on this machine, under the name that manifests give it. An error begins with the name,
// here and below.
absl::StatusOr<Operand> FindOperand(const std::string& name, const input::FindOptions& options);
Operand OperandOf(std::shared_ptr<input::Dataset> dataset, input::Flags flags);

// Gives both operands of a diff their flags, and a side to each that has none yet: a dataset, a
// sketch, or either of them over ssh. An existing path wins over a URL.
absl::Status FindSides(std::array<Operand, 2>& operands, const DiffArguments& arguments,
                       const std::array<input::FileOptions, 2>& files, Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_OPERAND_H_
