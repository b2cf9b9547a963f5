#ifndef CURVESUM_INPUT_STORAGE_PART_QUEUE_H_
#define CURVESUM_INPUT_STORAGE_PART_QUEUE_H_

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/input/storage/storage.h"

namespace curvesum::input {

// Opens numbered files in about their order, and keeps the first requests of the next in flight.
class PartQueue {
 public:
  // `path_of` takes a number below `count`, and gives nothing for a file that will not be opened.
  PartQueue(Storage& storage, size_t count, std::function<std::string(size_t)> path_of,
            File::Ends ends = File::Ends::kFront)
      : storage_(storage), count_(count), path_of_(std::move(path_of)), ends_(ends) {}

  // As Storage::OpenPart. Any thread may call it.
  absl::StatusOr<std::unique_ptr<File>> Open(size_t index);

 private:
  Storage& storage_;
  size_t count_;
  std::function<std::string(size_t)> path_of_;
  File::Ends ends_;

  std::mutex mutex_;  // Guards the rest.
  std::map<size_t, std::unique_ptr<File>> ahead_;
  size_t next_ = 0;  // The first that has not been looked at.
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_PART_QUEUE_H_
