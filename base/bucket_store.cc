#include "curvesum/base/bucket_store.h"

#include <sys/types.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace curvesum {

absl::Status BucketStore::StartChunk(Bucket& bucket, size_t room) {
  if (!bucket.open.empty()) {
    if (!file_ && bucket.open.capacity() <= spare_memory_) {
      spare_memory_ -= bucket.open.capacity();
      bucket.held.push_back(std::move(bucket.open));
    } else {
      CURVESUM_RETURN_IF_ERROR(WriteChunk(bucket));
    }
  }
  bucket.open.clear();
  if (bucket.open.capacity() > 2 * chunk_bytes_) bucket.open.shrink_to_fit();
  bucket.open.reserve(std::max(room, chunk_bytes_));
  return absl::OkStatus();
}

absl::Status BucketStore::WriteChunk(Bucket& bucket) {
  if (!file_) {
    CURVESUM_ASSIGN_OR_RETURN(file_, OpenTemporaryFile());
  }
  const Place place = {file_bytes_, bucket.open.size()};
  // The last chunk's link stays a hole in the file, and is never read.
  bool written = WriteAllAt(file_.number(), place.offset, bucket.open);
  if (written && bucket.last.size != 0) {
    written = WriteAllAt(file_.number(), bucket.last.offset + bucket.last.size,
                         {reinterpret_cast<const char*>(&place), sizeof place});
  }
  if (!written) return absl::ErrnoToStatus(errno, "cannot write to a temporary file (see TMPDIR)");
  if (bucket.first.size == 0) bucket.first = place;
  bucket.last = place;
  file_bytes_ += place.size + sizeof place;
  return absl::OkStatus();
}

absl::Status BucketStore::Read(
    size_t bucket, const std::function<absl::Status(std::string_view entries)>& visit) const {
  const Bucket& from = buckets_[bucket];
  for (const std::string& held : from.held) CURVESUM_RETURN_IF_ERROR(visit(held));
  std::string chunk;
  for (Place place = from.first; place.size != 0;) {
    const bool linked = place.offset != from.last.offset;
    chunk.resize(place.size + (linked ? sizeof place : 0));
    if (pread(file_.number(), chunk.data(), chunk.size(), static_cast<off_t>(place.offset)) !=
        std::ssize(chunk)) {
      return absl::DataLossError("cannot read back a temporary file (see TMPDIR)");
    }
    CURVESUM_RETURN_IF_ERROR(visit(std::string_view(chunk).substr(0, place.size)));
    std::string_view link = std::string_view(chunk).substr(place.size);
    place = linked ? Take<Place>(link) : Place();
  }
  return from.open.empty() ? absl::OkStatus() : visit(from.open);
}

}  // namespace curvesum
