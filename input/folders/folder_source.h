#ifndef CURVESUM_INPUT_FOLDERS_FOLDER_SOURCE_H_
#define CURVESUM_INPUT_FOLDERS_FOLDER_SOURCE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/storage/storage.h"

namespace curvesum::input {

// The rows of the files below `folder`, which is in a format of tables. An error names the file.
// The storage must outlive it, and its parts are to be checked after each reading.
absl::StatusOr<std::unique_ptr<Source>> OpenFolderSource(Storage& storage,
                                                         const std::string& folder,
                                                         InputOptions options, int threads);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FOLDERS_FOLDER_SOURCE_H_
