#include "curvesum/input/formats/arrow/arrow_source.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <list>
#include <new>
#include <span>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "curvesum/base/status.h"
#include "curvesum/input/formats/arrow/slice_queue.h"
#include "curvesum/input/workers.h"
#include "curvesum/table/arrow/encoders.h"
#include "curvesum/table/record_buffer.h"

namespace curvesum::input {
namespace {

// A stream, with the encoder for its types.
struct OpenStream {
  ArrowStream stream;
  std::shared_ptr<const ArrowEncoder> encoder;
};
using OpenStreams = std::function<absl::StatusOr<std::optional<OpenStream>>(size_t index)>;

// One thread's part in a reading.
class ThreadEncoder {
 public:
  ThreadEncoder(SliceQueue& queue, Sink sink, size_t columns, bool origins)
      : queue_(queue), sink_(std::move(sink)), origins_(origins), nulls_(columns) {}
  ThreadEncoder(const ThreadEncoder&) = delete;
  ThreadEncoder& operator=(const ThreadEncoder&) = delete;

  // Returns whether there was a slice.
  bool DoOneSlice(bool wait) {
    std::optional<SliceQueue::Task> task = queue_.Take(wait);
    if (!task) return false;
    first_row_ = task->first_row();
    const absl::Status status = Encode(*task->encoder, task->slice);
    queue_.Finish(*std::move(task), status);
    return status.ok();
  }

  // The sink's error stops every thread, whichever rows it has.
  void Deliver(const Batch& batch) {
    const absl::Status status = sink_(batch);
    if (!status.ok()) queue_.Fail(SliceQueue::kBeforeAllRows, status);
  }

  const std::vector<uint64_t>& nulls() const { return nulls_; }

 private:
  absl::Status Encode(const ArrowEncoder& encoder, const table::ArrowSlice& slice) try {
    if (const auto* rows = std::get_if<table::ArrowRowEncoder>(&encoder)) {
      return rows->Encode(slice, records_, nulls_);
    }
    return std::get<table::ArrowValueReader>(encoder).Read(slice, consumer_);
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  }

  SliceQueue& queue_;
  Sink sink_;
  bool origins_;
  std::vector<uint64_t> nulls_;
  int64_t first_row_ = 0;
  table::RecordBuffer::Consumer consumer_ = [this](std::span<const std::string_view> elements,
                                                   std::span<uint64_t> rows) {
    Deliver({elements, origins_ ? rows : std::span<uint64_t>()});
    return queue_.HasFailedBefore(first_row_) ? absl::CancelledError() : absl::OkStatus();
  };
  table::RecordBuffer records_{consumer_};
};

// The calling thread's part: it keeps the queue filled, and encodes when the queue is full enough.
class Feeder {
 public:
  Feeder(const OpenStreams& streams, SliceQueue& queue, ThreadEncoder& worker, int threads)
      : streams_(streams), queue_(queue), worker_(worker), threads_(threads) {}
  Feeder(const Feeder&) = delete;
  Feeder& operator=(const Feeder&) = delete;
  // No thread is left waiting, however the reading ends.
  ~Feeder() { queue_.Close(); }

  bool Step() {
    queue_.ReleaseFinishedArrays();
    while (!ended_ && !queue_.HasTasks(threads_) && !queue_.HasFailedBefore(queue_.rows())) {
      const absl::Status status = ReadArray();
      if (!status.ok()) queue_.Fail(queue_.rows(), status);
      queue_.ReleaseFinishedArrays();
      worker_.Deliver({});
    }
    if (worker_.DoOneSlice(/*wait=*/false)) return true;
    if (!ended_ && !queue_.HasFailedBefore(queue_.rows())) return true;
    queue_.Close();
    while (!queue_.WaitUntilIdle(std::chrono::milliseconds(20))) worker_.Deliver({});
    return false;
  }

 private:
  absl::Status ReadArray() {
    if (!open_) {
      CURVESUM_ASSIGN_OR_RETURN(open_, streams_(next_stream_++));
      ended_ = !open_;
      if (!open_) return absl::OkStatus();
    }
    CURVESUM_ASSIGN_OR_RETURN(OwnedArray array, open_->stream.Next());
    if (array) {
      queue_.Push(std::move(array), open_->encoder);
    } else {
      open_.reset();
    }
    return absl::OkStatus();
  }

  const OpenStreams& streams_;
  SliceQueue& queue_;
  ThreadEncoder& worker_;
  int threads_;
  std::optional<OpenStream> open_;
  size_t next_stream_ = 0;
  bool ended_ = false;
};

class ArrowSource final : public Source {
 public:
  ArrowSource(ArrowStreams streams, ArrowOptions options)
      : streams_(std::move(streams)), options_(std::move(options)) {}

  absl::Status Start() {
    CURVESUM_ASSIGN_OR_RETURN(first_, Open(0));
    if (!first_) return absl::InvalidArgumentError("there is no Arrow stream");
    const auto* rows = std::get_if<table::ArrowRowEncoder>(first_->encoder.get());
    if (rows == nullptr) return absl::OkStatus();
    schema_.is_table = true;
    for (const table::RuledColumn& column : rows->fields())
      schema_.columns.push_back(SourceColumn::Of(column));
    return absl::OkStatus();
  }

  const Schema& schema() const override { return schema_; }

  absl::StatusOr<ReadResult> Read(const ReadOptions& options, const NewSink& new_sink) override {
    const OpenStreams streams = [this](size_t index) { return Open(index); };
    const int threads = std::min(options.threads, kMaxThreads);
    SliceQueue queue;
    std::list<ThreadEncoder> workers;
    CURVESUM_RETURN_IF_ERROR(RunSteps(threads, [&]() -> Step {
      ThreadEncoder& worker =
          workers.emplace_back(queue, new_sink(), schema_.columns.size(), options.origins);
      if (workers.size() > 1) return [&worker] { return worker.DoOneSlice(/*wait=*/true); };
      return [feeder = std::make_shared<Feeder>(streams, queue, worker, threads)] {
        return feeder->Step();
      };
    }));
    CURVESUM_RETURN_IF_ERROR(queue.status());
    ReadResult result = {.elements = static_cast<uint64_t>(queue.rows()),
                         .nulls = std::vector<uint64_t>(schema_.columns.size())};
    for (const ThreadEncoder& worker : workers) {
      std::ranges::transform(result.nulls, worker.nulls(), result.nulls.begin(), std::plus());
    }
    return result;
  }

 private:
  absl::StatusOr<std::optional<OpenStream>> Open(size_t index) {
    if (first_) return std::exchange(first_, std::nullopt);
    CURVESUM_ASSIGN_OR_RETURN(std::optional<ArrowStream> stream, streams_(index));
    if (!stream) return std::nullopt;
    CURVESUM_ASSIGN_OR_RETURN(ArrowEncoder encoder, EncoderFor(stream->schema()));
    return OpenStream{*std::move(stream), std::make_shared<const ArrowEncoder>(std::move(encoder))};
  }

  absl::StatusOr<ArrowEncoder> EncoderFor(const table::ArrowSchema& schema) const {
    if (options_.columns.empty()) return table::ArrowValueReader::Create(schema);
    return table::ArrowRowEncoder::Create(
        schema, options_.columns,
        {.cells = {options_.null, options_.empty_as_null, false, options_.exact},
         .verbatim_text = options_.verbatim_text});
  }

  ArrowStreams streams_;
  ArrowOptions options_;
  Schema schema_;
  std::optional<OpenStream> first_;  // Opened for the schema, and kept for the first reading.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> OpenArrowSource(ArrowStreams streams,
                                                        ArrowOptions options) {
  auto source = std::make_unique<ArrowSource>(std::move(streams), std::move(options));
  CURVESUM_RETURN_IF_ERROR(source->Start());
  return source;
}

}  // namespace curvesum::input
