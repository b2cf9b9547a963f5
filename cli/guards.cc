#include "curvesum/cli/guards.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/cli/console.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/file_kinds.h"
#include "curvesum/input/storage/file.h"

namespace curvesum::cli {

absl::StatusOr<std::vector<verify::Reading>> FindReadings(const std::string& name,
                                                          const verify::GivenFlags& flags,
                                                          Progress& progress) {
  absl::StatusOr<std::unique_ptr<input::Dataset>> dataset =
      input::Dataset::Find(name, {progress.Watch(name), flags.recipe.input});
  if (!dataset.ok()) return At(input::InputName(name), dataset.status());
  if (input::File* const file = (*dataset)->file(); file != nullptr && !flags.has_format())
    CURVESUM_RETURN_IF_ERROR(At(name, input::RefuseIfUnsafeAsLines(name, *file)));
  return ReadingsOf(*std::move(dataset), flags.recipe);
}

void WarnIfWeak(Suite suite) {
  constexpr int kLeastSoundBits = 100;
  static bool warned = false;
  if (suite.security_bits() >= kLeastSoundBits || std::exchange(warned, true)) return;
  Warn(absl::StrCat(suite.name(), " gives only ", suite.security_bits(),
                    "-bit security and exists for compatibility; prefer ", Suite().name()));
}

}  // namespace curvesum::cli
