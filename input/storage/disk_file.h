// Files and pipes on this machine. They are read rather than mapped, so that a file that shrinks
// cannot crash us.

#ifndef CURVESUM_INPUT_STORAGE_DISK_FILE_H_
#define CURVESUM_INPUT_STORAGE_DISK_FILE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/input/storage/random_access.h"

namespace curvesum::input {

absl::StatusOr<std::unique_ptr<File>> OpenDiskFile(const std::string& path, FileOptions options);

// The rest of `stream`, in a private temporary file.
absl::StatusOr<std::shared_ptr<RandomAccess>> CopyToDisk(ByteStream& stream);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_DISK_FILE_H_
