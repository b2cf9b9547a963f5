#ifndef CURVESUM_INPUT_STORAGE_FILE_H_
#define CURVESUM_INPUT_STORAGE_FILE_H_

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/base/interface.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/input/storage/random_access.h"

namespace curvesum::input {

struct FileOptions {
  // Whether a pipe is copied, as it is read, to a private temporary file with no name, so that it
  // can be read again.
  bool spool = false;
  // Is told after each read how far it has come, and the size if that is known, or else 0.
  std::function<void(uint64_t done, uint64_t size)> progress = {};
  // The same for the rows of a database's table, of which there is only an estimate. Each reading
  // starts with 0, and any thread may tell of it.
  std::function<void(std::string_view table, uint64_t rows, uint64_t estimate)> table_progress = {};
};

// An open file, pipe or device, standard input, or an object in a bucket. Errors give the cause but
// not the path.
class File : public Interface {
 public:
  // Only for a name that the user gave, since a bucket's URL makes it go to the network. A folder
  // fails at the first read, if not at once.
  static absl::StatusOr<std::unique_ptr<File>> Open(const std::string& name,
                                                    FileOptions options = {});

  // Its bytes from the start. All streams end where the first to reach the end found it, even if
  // the file grows. They must not outlive the file, and their calls must not overlap.
  virtual std::unique_ptr<ByteStream> NewStream() = 0;

  // Its first `size` bytes, or all that it has. Call it before any stream is read. Even a pipe then
  // still gives those bytes.
  virtual absl::StatusOr<std::string_view> Peek(size_t size) = 0;

  // Whether it is the whole of a regular file or of an object. Only then may Seekable be called,
  // whose result may outlive it.
  virtual bool is_seekable() const = 0;
  virtual absl::StatusOr<std::shared_ptr<RandomAccess>> Seekable() = 0;
  virtual bool can_be_read_again() const { return true; }

  // Asks for its first bytes, or for both its ends, if they are slow to come. It does not wait.
  enum class Ends : uint8_t { kFront, kBoth };
  virtual void Prefetch(Ends /*ends*/) {}

  // It is -1 unless this is the whole of a regular file on this machine.
  virtual int descriptor() const { return -1; }
  // Whether `path` leads to this regular file.
  virtual bool Is(const std::string& /*path*/) const { return false; }
  // Who may read and write a copy of it.
  virtual mode_t permissions() const { return DEFFILEMODE; }

  enum class Change : uint8_t {
    kNone,
    kStatus,  // It was renamed, say, or else written to with its time put back.
    kGrew,    // Which does not show that the bytes before are as they were.
  };
  // What has happened to it since it was opened. Fails if it was truncated or overwritten.
  virtual absl::StatusOr<Change> CheckForChange() const = 0;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_FILE_H_
