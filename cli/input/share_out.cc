// Each thread takes its turn to read a block into its own buffer, and then splits and consumes it
// while the others read. No bytes pass between threads but the unfinished line after each block.

#include "curvesum/cli/input/share_out.h"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <span>
#include <utility>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/block_reader.h"
#include "curvesum/cli/input/buffer.h"
#include "curvesum/cli/input/byte_source.h"
#include "curvesum/cli/input/ledger.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/splitter.h"

namespace curvesum::cli {
namespace {

// The calling thread reads this many blocks before it starts another thread.
constexpr int kBlocksAlone = 2;

// Long lines make oversized blocks. No read starts while those in use exceed this many ordinary
// blocks, so the memory that they take does not grow with the number of threads.
constexpr size_t kOversizeBudgetBlocks = 32;

// The state that the threads share.
class Job {
 public:
  Job(ByteSource& source, uint64_t lines, Splitter& splitter, const InputOptions& options,
      size_t block_bytes)
      : splitter_(splitter),
        block_bytes_(block_bytes),
        reader_(source, splitter, options, block_bytes),
        ledger_(options.format, lines) {}

  // Does one block, if any is left. Returns whether there may be more.
  bool Step(Buffer& buffer, const ElementSink& sink) {
    std::unique_lock turn(read_mutex_);
    if (reader_.done() || !WaitForRoom()) return false;
    const uint64_t number = blocks_read_++;
    const absl::StatusOr<std::span<char>> block = reader_.Next(buffer);
    const bool more = !reader_.done();
    const size_t oversize = block.ok() && block->size() > 2 * block_bytes_ ? block->size() : 0;
    if (oversize != 0) {
      const std::scoped_lock lock(ledger_mutex_);
      oversize_bytes_ += oversize;
    }
    turn.unlock();

    SplitResult result =
        block.ok() ? splitter_.Split(*block, sink) : SplitResult{.status = block.status()};
    if (oversize != 0) buffer = Buffer();

    const std::scoped_lock lock(ledger_mutex_);
    ledger_.Record(number, std::move(result));
    oversize_bytes_ -= oversize;
    room_.notify_one();
    return more && !ledger_.failed();
  }

  // Requires that no thread is in Step.
  absl::StatusOr<Counts> Total() const { return ledger_.Total(); }

 private:
  // Returns false if the job has failed. Requires read_mutex_, so only one thread ever waits.
  bool WaitForRoom() {
    std::unique_lock lock(ledger_mutex_);
    room_.wait(lock, [this] { return oversize_bytes_ <= kOversizeBudgetBlocks * block_bytes_; });
    return !ledger_.failed();
  }

  const Splitter& splitter_;
  const size_t block_bytes_;

  std::mutex read_mutex_;  // Guards the next two, and is taken before ledger_mutex_.
  BlockReader reader_;
  uint64_t blocks_read_ = 0;

  std::mutex ledger_mutex_;  // Guards the rest.
  Ledger ledger_;
  size_t oversize_bytes_ = 0;
  std::condition_variable room_;
};

// A thread that works on a job until its end. If the system refuses to start it, the others do its
// share, which std::thread would allow only by catching an exception.
class Worker {
 public:
  Worker(Job& job, ElementSink sink)
      : job_(job),
        sink_(std::move(sink)),
        started_(pthread_create(&id_, nullptr, Run, this) == 0) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (started_) pthread_join(id_, nullptr);
  }

 private:
  static void* Run(void* self) {
    const Worker& worker = *static_cast<Worker*>(self);
    Buffer buffer;
    while (worker.job_.Step(buffer, worker.sink_)) {
    }
    return nullptr;
  }

  Job& job_;
  ElementSink sink_;
  pthread_t id_{};
  bool started_;
};

}  // namespace

absl::StatusOr<Counts> ShareOut(ByteSource& source, uint64_t lines, Splitter& splitter,
                                const InputOptions& options, const Schedule& schedule,
                                const NewSink& new_sink) {
  Job job(source, lines, splitter, options, schedule.block_bytes);
  const ElementSink sink = new_sink();
  Buffer buffer;
  std::list<Worker> workers;
  const int max_workers = std::min(schedule.threads, kMaxThreads) - 1;
  // One more thread for each block that this one gets, so their number follows the input's length.
  for (int64_t blocks = 1; job.Step(buffer, sink); ++blocks) {
    if (blocks >= kBlocksAlone && std::ssize(workers) < max_workers) {
      workers.emplace_back(job, new_sink());
    }
  }
  workers.clear();
  return job.Total();
}

}  // namespace curvesum::cli
