#include "curvesum/input/storage/object_file.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/base/buffer.h"
#include "curvesum/base/status.h"

namespace curvesum::input {
namespace {

// Up to this size, one request for all of an object is quicker than several for what is needed.
constexpr uint64_t kSmallObjectBytes = uint64_t{1} << 20;
// The least that is worth a request. Most footers of Parquet fit in it.
constexpr uint64_t kLeastPieceBytes = uint64_t{64} << 10;
constexpr uint64_t kPiecesAhead = 4;
constexpr uint64_t kMostPieceBytes = RandomAccess::kAheadBytes / kPiecesAhead;

// New memory for each large piece would cost as much as receiving it.
class SpareBuffers : public std::enable_shared_from_this<SpareBuffers> {
 public:
  SpareBuffers() { spares_.reserve(kPiecesAhead); }

  std::shared_ptr<Buffer> Take() {
    auto buffer = std::make_unique<Buffer>();
    if (const std::scoped_lock lock(mutex_); !spares_.empty()) {
      buffer = std::move(spares_.back());
      spares_.pop_back();
    }
    return {buffer.release(), [self = shared_from_this()](Buffer* used) {
              std::unique_ptr<Buffer> owned(used);
              const std::scoped_lock lock(self->mutex_);
              if (self->spares_.size() < self->spares_.capacity())
                self->spares_.push_back(std::move(owned));
            }};
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Buffer>> spares_;
};

struct OpenObject : Object {
  std::shared_ptr<SpareBuffers> spares = std::make_shared<SpareBuffers>();
};

// A range of an object. Copies share its bytes, once they have been asked for.
class Piece {
 public:
  explicit Piece(ByteRange range = {}) : range_(range) {}

  const ByteRange& range() const { return range_; }
  bool Holds(uint64_t offset) const { return range_.start <= offset && offset < range_.end(); }

  void Ask(const OpenObject& object) {
    if (bytes_ != nullptr) return;
    bytes_ = object.requests->Start(
        [key = object.key, range = range_, spares = object.spares](Bucket& bucket) -> Bytes {
          const std::shared_ptr<Buffer> buffer =
              range.size > kSmallObjectBytes ? spares->Take() : std::make_shared<Buffer>();
          if (!buffer->Reserve(range.size)) return OutOfMemory();
          const absl::Status status = bucket.Get(key, range.start, {buffer->data(), range.size});
          CURVESUM_RETURN_IF_ERROR(absl::IsNotFound(status) ? ObjectChanged("deleted") : status);
          return buffer;
        });
  }

  // Its bytes from `offset` on, which last as long as it does. Requires that they have been asked
  // for.
  absl::StatusOr<std::string_view> Wait(const Object& object, uint64_t offset) const {
    CURVESUM_ASSIGN_OR_RETURN(const std::shared_ptr<Buffer> buffer, object.requests->Wait(bytes_));
    return std::string_view(buffer->data(), range_.size).substr(offset - range_.start);
  }

 private:
  using Bytes = absl::StatusOr<std::shared_ptr<Buffer>>;

  ByteRange range_;
  Requests::Pending<Bytes> bytes_;
};

// What is kept of an object for as long as it is open.
struct ObjectEnds {
  Piece front;
  Piece back;
};

class ObjectBytes final : public RandomAccess {
 public:
  ObjectBytes(OpenObject object, ObjectEnds ends)
      : object_(std::move(object)), ends_(std::move(ends)) {}

  uint64_t size() const override { return object_.bytes; }
  bool is_remote() const override { return true; }

  absl::Status ReadAt(uint64_t offset, std::span<char> out) override {
    while (!out.empty()) {
      Piece unplanned({offset, out.size()});
      const Piece* const planned = Reach(offset);
      if (planned == nullptr) unplanned.Ask(object_);
      CURVESUM_ASSIGN_OR_RETURN(const std::string_view bytes,
                                (planned != nullptr ? *planned : unplanned).Wait(object_, offset));
      const size_t size = bytes.copy(out.data(), out.size());
      offset += size;
      out = out.subspan(size);
    }
    return absl::OkStatus();
  }

  // Ranges that fit in the memory are fetched whole, and neighbours together. Otherwise each range
  // gets a share of the memory by its size, since the columns of a table are read side by side.
  std::shared_ptr<RandomAccess> ReadAhead(const std::vector<ByteRange>& wanted) const override {
    std::vector<ByteRange> ranges;
    uint64_t total = 0;
    for (const ByteRange& range : wanted) {
      const uint64_t start = std::max(range.start, ends_.front.range().end());
      const uint64_t end = std::min(range.end(), size() - ends_.back.range().size);
      if (start < end) total += ranges.emplace_back(ByteRange{start, end - start}).size;
    }
    std::ranges::sort(ranges, {}, &ByteRange::start);
    const auto ahead = std::make_shared<ObjectBytes>(object_, ends_);
    for (size_t i = 0; i < ranges.size(); ++i) {
      ByteRange range = ranges[i];
      if (total > kAheadBytes) {
        const uint64_t share = range.size / (total / kMostPieceBytes);
        ahead->AddRun(range, std::clamp(share, kLeastPieceBytes, kMostPieceBytes), /*drops=*/true);
        continue;
      }
      while (i + 1 < ranges.size() && ranges[i + 1].start == range.end())
        range.size += ranges[++i].size;
      ahead->AddRun(range, kMostPieceBytes, /*drops=*/false);
    }
    return ahead;
  }

 private:
  // A range in pieces of one size, of which a few are asked for at a time.
  struct Run {
    ByteRange range;
    uint64_t piece_bytes;
    bool drops;  // Whether it has one reader, which is done with a piece once it is past it.
    std::map<uint64_t, Piece> pieces = {};  // By their numbers.
  };

  void AddRun(ByteRange range, uint64_t piece_bytes, bool drops) {
    Advance(runs_.emplace(range.start, Run{range, piece_bytes, drops}).first->second, 0);
  }

  const Piece& Advance(Run& run, uint64_t number) const {
    if (run.drops) run.pieces.erase(run.pieces.begin(), run.pieces.lower_bound(number));
    for (uint64_t i = number; i < number + kPiecesAhead && i * run.piece_bytes < run.range.size;
         ++i) {
      const uint64_t before = i * run.piece_bytes;
      const ByteRange range = {run.range.start + before,
                               std::min(run.piece_bytes, run.range.size - before)};
      run.pieces.try_emplace(i, range).first->second.Ask(object_);
    }
    return run.pieces.at(number);
  }

  // The piece that has this byte, if one was planned. Without runs it changes nothing.
  const Piece* Reach(uint64_t offset) {
    if (ends_.front.Holds(offset)) return &ends_.front;
    if (ends_.back.Holds(offset)) return &ends_.back;
    const auto after = runs_.upper_bound(offset);
    if (after == runs_.begin()) return nullptr;
    Run& run = std::prev(after)->second;
    if (offset >= run.range.end()) return nullptr;
    return &Advance(run, (offset - run.range.start) / run.piece_bytes);
  }

  const OpenObject object_;
  const ObjectEnds ends_;
  std::map<uint64_t, Run> runs_;  // By their starts.
};

class ObjectStream final : public ByteStream {
 public:
  ObjectStream(const OpenObject& object, const Piece& front, const FileOptions& options)
      : bytes_(std::make_shared<ObjectBytes>(object, ObjectEnds{front, Piece()})),
        front_bytes_(front.range().size),
        options_(options) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    // A reader that wants only the header asks for nothing more.
    if (offset_ == front_bytes_) bytes_ = bytes_->ReadAhead({{offset_, bytes_->size() - offset_}});
    const uint64_t end = offset_ < front_bytes_ ? front_bytes_ : bytes_->size();
    out = out.first(std::min<uint64_t>(out.size(), end - offset_));
    CURVESUM_RETURN_IF_ERROR(bytes_->ReadAt(offset_, out));
    offset_ += out.size();
    if (options_.progress) options_.progress(offset_, bytes_->size());
    return out.size();
  }

 private:
  std::shared_ptr<RandomAccess> bytes_;
  uint64_t front_bytes_;
  const FileOptions& options_;
  uint64_t offset_ = 0;
};

class ObjectFile final : public File {
 public:
  ObjectFile(Object object, std::function<absl::Status()> check, FileOptions options)
      : object_{std::move(object)}, check_(std::move(check)), options_(std::move(options)) {}

  std::unique_ptr<ByteStream> NewStream() override {
    Prefetch(Ends::kFront);
    return std::make_unique<ObjectStream>(object_, ends_.front, options_);
  }

  absl::StatusOr<std::string_view> Peek(size_t size) override {
    if (object_.bytes == 0) return "";
    AskForFront(size);
    CURVESUM_ASSIGN_OR_RETURN(const std::string_view front, ends_.front.Wait(object_, 0));
    return front.substr(0, size);
  }

  bool is_seekable() const override { return true; }
  absl::StatusOr<std::shared_ptr<RandomAccess>> Seekable() override {
    Prefetch(Ends::kBoth);
    return std::make_shared<ObjectBytes>(object_, ends_);
  }

  void Prefetch(Ends ends) override {
    AskForFront(ends == Ends::kFront ? kSmallObjectBytes : 0);
    if (ends == Ends::kFront || object_.bytes <= kSmallObjectBytes) return;
    if (ends_.back.range().size == 0)
      ends_.back = Piece({object_.bytes - kLeastPieceBytes, kLeastPieceBytes});
    ends_.back.Ask(object_);
  }

  absl::StatusOr<Change> CheckForChange() const override {
    CURVESUM_RETURN_IF_ERROR(check_());
    return Change::kNone;
  }

 private:
  void AskForFront(uint64_t size) {
    size = object_.bytes <= kSmallObjectBytes
               ? object_.bytes
               : std::min(std::max(size, kLeastPieceBytes), object_.bytes);
    if (size <= ends_.front.range().size) return;
    ends_.front = Piece({0, size});
    ends_.front.Ask(object_);
  }

  OpenObject object_;
  std::function<absl::Status()> check_;
  FileOptions options_;
  ObjectEnds ends_;
};

}  // namespace

std::unique_ptr<File> NewObjectFile(Object object, std::function<absl::Status()> check,
                                    FileOptions options) {
  return std::make_unique<ObjectFile>(std::move(object), std::move(check), std::move(options));
}

absl::Status ObjectChanged(std::string_view how) {
  return absl::DataLossError(absl::StrCat(
      "the object was ", how, " while it was read; try again when nothing writes to it"));
}

}  // namespace curvesum::input
