#ifndef CURVESUM_INPUT_FOLDERS_FOLDER_SOURCE_H_
#define CURVESUM_INPUT_FOLDERS_FOLDER_SOURCE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"

namespace curvesum::input {

// The rows of the files below `folder`, which is in a format of tables. An error names the file.
absl::StatusOr<std::unique_ptr<Source>> OpenFolderSource(const std::string& folder,
                                                         InputOptions options, int threads);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FOLDERS_FOLDER_SOURCE_H_
