// What the plugin for S3 supplies.

#ifndef CURVESUM_INPUT_STORAGE_BUCKET_H_
#define CURVESUM_INPUT_STORAGE_BUCKET_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/interface.h"

namespace curvesum::input {

// Each request waits for its answer, and is retried within a bound. Once one has used up its tries,
// all fail at once with its Unavailable. What is not there is NotFound. Calls may overlap.
class Bucket : public Interface {
 public:
  static constexpr size_t kRequestsInFlight = 32;

  struct Listed {
    std::string_view key;  // Without a last slash.
    bool is_folder = false;
    uint64_t bytes = 0;
    int64_t written = 0;  // When it was, to the second.
  };
  struct Head {
    uint64_t bytes = 0;
    std::string version = {};  // It changes when the object is replaced.

    friend bool operator==(const Head&, const Head&) = default;
  };

  // Finds the credentials and the region. It comes before any other request.
  virtual absl::Status Connect() = 0;
  // Visits all that lies in the folder, or with `recursive` below it. An error from `visit` ends
  // it. A folder may be visited twice.
  virtual absl::Status List(const std::string& folder, bool recursive,
                            const std::function<absl::Status(const Listed&)>& visit) = 0;
  virtual absl::StatusOr<Head> Look(const std::string& key) = 0;
  // The bytes are worthless unless the object is then found to be unchanged.
  virtual absl::Status Get(const std::string& key, uint64_t offset, std::span<char> out) = 0;

  // Runs `work` on one of the bucket's own threads. It must not own the bucket, whose destructor
  // is a Stop with no end to its patience.
  virtual absl::Status Spawn(std::function<void()> work) = 0;
  // Fails all requests that have not begun, and returns whether the work then ended in time.
  virtual bool Stop(std::chrono::milliseconds patience) = 0;
};

using BucketPlugin = absl::StatusOr<std::unique_ptr<Bucket>>(const std::string& name);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_BUCKET_H_
