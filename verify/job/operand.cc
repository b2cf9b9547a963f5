#include "curvesum/verify/job/operand.h"

#include <unistd.h>

#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "curvesum/base/status.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/sides/remote/ssh.h"
#include "curvesum/verify/sides/sketch_side.h"
#include "curvesum/verify/sides/source_side.h"

namespace curvesum::verify {

absl::StatusOr<Operand> FindOperand(const std::string& name, const input::FindOptions& options) {
  absl::StatusOr<std::unique_ptr<input::Dataset>> dataset = input::Dataset::Find(name, options);
  if (!dataset.ok()) return At(input::InputName(name), dataset.status());
  return OperandOf(*std::move(dataset), options.flags);
}

Operand OperandOf(std::shared_ptr<input::Dataset> dataset, input::Flags flags) {
  Operand operand = {dataset->name(), std::move(flags), {}, dataset->table()};
  operand.side = SideOfDataset(std::move(dataset));
  return operand;
}

absl::Status FindSides(std::array<Operand, 2>& operands, const DiffArguments& arguments,
                       const std::array<input::FileOptions, 2>& files, Control& control) {
  const DiffOptions options = arguments.options();
  for (const size_t side : {0, 1}) {
    operands[side].flags = arguments.FlagsOf(side);
    FollowRenames(options.table_renames, operands[side].flags);
    if (options.live) operands[side].flags.Set("live");
  }
  const auto find = [&](size_t index) {
    auto& [name, flags, side, table] = operands[index];
    if (side.summariser != nullptr) return absl::OkStatus();
    absl::StatusOr<Side> found =
        SshAddress::IsOne(name) && access(name.c_str(), F_OK) != 0
            ? OpenOverSsh(name, flags, options.ssh, options.memory, control)
            : FindLocalSide(name, {.flags = flags, .file = files[index], .control = &control},
                            options.memory.sketch_cells());
    side = found.value_or(Side());
    return At(input::InputName(name), found.status());
  };
  // A database may have to wait for a lock, and a bucket for its listing, so the right is found
  // meanwhile, unless that could wait for a user or a pipe.
  const std::string& right = operands[1].name;
  std::error_code error;
  const bool may_wait = right == input::kStandardInput || SshAddress::IsOne(right) ||
                        std::filesystem::is_other(right, error);
  const std::string& left = operands[0].name;
  if ((input::Dataset::NamesADatabase(left) || input::NamesABucket(left)) && !may_wait)
    return control.RunBoth([&] { return find(1); }, [&] { return find(0); });
  CURVESUM_RETURN_IF_ERROR(find(0));
  return find(1);
}

}  // namespace curvesum::verify
