// An object in a bucket, which is fetched in pieces, ahead of its readers.

#ifndef CURVESUM_INPUT_STORAGE_OBJECT_FILE_H_
#define CURVESUM_INPUT_STORAGE_OBJECT_FILE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/input/storage/requests.h"

namespace curvesum::input {

struct Object {
  std::shared_ptr<const Requests> requests;
  std::string key;
  uint64_t bytes = 0;
};

// `check` fails unless the object is as it was.
std::unique_ptr<File> NewObjectFile(Object object, std::function<absl::Status()> check,
                                    FileOptions options);

// The error for an object that was "replaced" or "deleted".
absl::Status ObjectChanged(std::string_view how);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_OBJECT_FILE_H_
