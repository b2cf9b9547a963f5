#ifndef CURVESUM_BASE_BUCKET_STORE_H_
#define CURVESUM_BASE_BUCKET_STORE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/status.h"

namespace curvesum {

// Lists of entries that stay in memory while they are few, and otherwise go to a private temporary
// file. Its memory does not grow with their number. Reads may overlap each other, but not a write.
class BucketStore {
 public:
  // It takes about `memory` bytes, or more while it holds an entry that is longer than a bucket's
  // share of them.
  BucketStore(size_t buckets, size_t memory)
      : buckets_(buckets),
        chunk_bytes_(std::clamp(memory / buckets, kLeastChunkBytes, kMostChunkBytes)),
        spare_memory_(memory - std::min(memory, buckets * chunk_bytes_)) {}

  size_t buckets() const { return buckets_.size(); }

  // Adds one entry: a value of a trivial type, and then any bytes.
  template <typename Head>
  absl::Status Append(size_t bucket, const Head& head, std::string_view rest = {}) {
    Bucket& to = buckets_[bucket];
    if (to.open.size() + sizeof head + rest.size() > to.open.capacity()) [[unlikely]] {
      CURVESUM_RETURN_IF_ERROR(StartChunk(to, sizeof head + rest.size()));
    }
    to.open.append(reinterpret_cast<const char*>(&head), sizeof head);
    if (!rest.empty()) to.open.append(rest);
    return absl::OkStatus();
  }

  // Gives `visit` the bucket's entries in order, a run of whole ones at a time, until it fails.
  absl::Status Read(size_t bucket,
                    const std::function<absl::Status(std::string_view entries)>& visit) const;

  // Takes a value that Append was given off the front of such a run.
  template <typename Head>
  static Head Take(std::string_view& entries) {
    Head head;
    std::memcpy(&head, entries.data(), sizeof head);
    entries.remove_prefix(sizeof head);
    return head;
  }

  static std::string_view TakeBytes(std::string_view& entries, size_t size) {
    return std::exchange(entries, entries.substr(size)).substr(0, size);
  }

  // Adds a value to the rest of an entry, so that Take can read it.
  static void Put(const auto& value, std::string& rest) {
    rest.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

 private:
  static constexpr size_t kLeastChunkBytes = 512;
  static constexpr size_t kMostChunkBytes = size_t{128} << 10;

  // Where a chunk lies in the file. Each is followed by the place of its bucket's next chunk.
  struct Place {
    uint64_t offset = 0;
    uint64_t size = 0;  // 0 for no chunk.
  };

  // Its entries are those in `held`, then those in the file, and then those in `open`.
  struct Bucket {
    std::vector<std::string> held;
    Place first;
    Place last;
    std::string open;
  };

  absl::Status StartChunk(Bucket& bucket, size_t room);
  absl::Status WriteChunk(Bucket& bucket);

  std::vector<Bucket> buckets_;
  size_t chunk_bytes_;
  size_t spare_memory_;  // For full chunks.
  Descriptor file_;
  uint64_t file_bytes_ = 0;
};

}  // namespace curvesum

#endif  // CURVESUM_BASE_BUCKET_STORE_H_
