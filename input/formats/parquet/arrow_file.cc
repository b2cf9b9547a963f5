#include "curvesum/input/formats/parquet/arrow_file.h"

#include <algorithm>
#include <cstddef>
#include <ranges>

#include "arrow/buffer.h"
#include "arrow/result.h"
#include "arrow/status.h"

namespace curvesum::input {
namespace {

constexpr size_t kMostGroupsAhead = 16;

class PlacedReads final : public arrow::io::RandomAccessFile {
 public:
  explicit PlacedReads(std::shared_ptr<RandomAccess> bytes) : bytes_(std::move(bytes)) {}

  arrow::Result<int64_t> GetSize() override { return static_cast<int64_t>(bytes_->size()); }

  arrow::Result<int64_t> ReadAt(int64_t position, int64_t size, void* out) override {
    ARROW_ASSIGN_OR_RAISE(size, SizeWithin(position, size));
    const absl::Status status =
        bytes_->ReadAt(position, {static_cast<char*>(out), static_cast<size_t>(size)});
    if (status.ok()) return size;
    return absl::IsResourceExhausted(status) ? arrow::Status::OutOfMemory(status.message())
                                             : arrow::Status::IOError(status.message());
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t position, int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(size, SizeWithin(position, size));
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(size));
    buffer->ZeroPadding();
    ARROW_RETURN_NOT_OK(ReadAt(position, size, buffer->mutable_data()));
    return buffer;
  }

  arrow::Result<int64_t> Read(int64_t /*size*/, void* /*out*/) override { return NoPlace(); }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t /*size*/) override {
    return NoPlace();
  }
  arrow::Status Seek(int64_t /*position*/) override { return NoPlace(); }
  arrow::Result<int64_t> Tell() const override { return NoPlace(); }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  static arrow::Status NoPlace() { return arrow::Status::NotImplemented("a current place"); }

  arrow::Result<int64_t> SizeWithin(int64_t position, int64_t size) const {
    const auto end = static_cast<int64_t>(bytes_->size());
    if (position < 0 || position > end || size < 0)
      return arrow::Status::IOError("a part of it lies outside the file");
    return std::min(size, end - position);
  }

  std::shared_ptr<RandomAccess> bytes_;
};

}  // namespace

ArrowFile AsArrowFile(std::shared_ptr<RandomAccess> bytes) {
  return std::make_shared<PlacedReads>(std::move(bytes));
}

int64_t StartOf(const parquet::ColumnChunkMetaData& chunk) {
  const int64_t data = chunk.data_page_offset();
  const int64_t dictionary = chunk.has_dictionary_page() ? chunk.dictionary_page_offset() : 0;
  return dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data;
}

ArrowFile GroupFiles::For(int group, const std::function<bool(int group)>& wanted) {
  if (!bytes_->is_remote()) return AsArrowFile(bytes_);
  const std::scoped_lock lock(mutex_);
  const auto fetched = ahead_.extract(group);
  const Fetching own = fetched ? fetched.mapped() : Fetch(group);
  uint64_t memory = 0;
  for (const Fetching& other : ahead_ | std::views::values) memory += other.memory;
  for (next_ = std::max(next_, group + 1);
       next_ < metadata_->num_row_groups() && ahead_.size() < kMostGroupsAhead &&
       memory < RandomAccess::kAheadBytes;
       ++next_) {
    if (wanted(next_)) memory += (ahead_[next_] = Fetch(next_)).memory;
  }
  return AsArrowFile(own.bytes);
}

void GroupFiles::Restart() {
  const std::scoped_lock lock(mutex_);
  ahead_.clear();
  next_ = 0;
}

GroupFiles::Fetching GroupFiles::Fetch(int group) const {
  const std::unique_ptr<parquet::RowGroupMetaData> about = metadata_->RowGroup(group);
  std::vector<ByteRange> ranges;
  uint64_t total = 0;
  for (const int leaf : leaves_) {
    const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = about->ColumnChunk(leaf);
    if (StartOf(*chunk) < 0 || chunk->total_compressed_size() < 0) continue;  // The reader fails.
    ranges.push_back({static_cast<uint64_t>(StartOf(*chunk)),
                      static_cast<uint64_t>(chunk->total_compressed_size())});
    total = std::min(total + ranges.back().size, RandomAccess::kAheadBytes);
  }
  return {bytes_->ReadAhead(ranges), total};
}

}  // namespace curvesum::input
