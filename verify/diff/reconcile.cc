#include "curvesum/verify/diff/reconcile.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <list>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "curvesum/base/status.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/input/workers.h"
#include "curvesum/sketch/cell_table.h"
#include "curvesum/sketch/contents.h"

namespace curvesum::verify {
namespace {

using sketch::CellTable;

constexpr size_t kFirstCells = 128;

// A table that is 72% full peels as a rule, and a failure costs only a larger one.
uint64_t CellsFor(uint64_t elements) {
  return std::max<uint64_t>(std::bit_ceil(elements + elements / 3 + elements / 20), kFirstCells);
}

// How many bits split that many elements into partitions that fit tables of `cells`, with room for
// a low estimate.
int BitsFor(uint64_t elements, size_t cells) {
  return std::min<int>(std::bit_width(elements / (cells / 2 + cells / 8)),
                       Partition::kMostBits - 4);
}

class Reconciler {
 public:
  Reconciler(const SidePair& sides, MultisetSum gap, std::array<int64_t, 2> elements,
             MemoryLimits memory)
      : sides_(sides),
        memory_(memory),
        gap_(std::move(gap)),
        result_{BucketStore(1, memory.list_bytes())},
        at_least_(std::max<int64_t>(std::abs(elements[0] - elements[1]), 2)),
        at_most_(std::abs(elements[0]) + std::abs(elements[1])) {}

  absl::StatusOr<DifferingFingerprints> Run(uint64_t most) && {
    const std::optional<size_t> stored = sides_.stored_cells();
    Worker first = {MultisetWorkspace(gap_), stored.value_or(memory_.cells()), /*alone=*/true,
                    stored.has_value()};
    CURVESUM_ASSIGN_OR_RETURN(const std::optional<uint64_t> left_over, Peel({}, first));
    if (left_over && (stored || std::max(*left_over, at_least_) > most)) {
      result_.estimate = std::max(*left_over, at_least_);
      return std::move(result_);
    }
    if (left_over) CURVESUM_RETURN_IF_ERROR(PeelInPartitions(*left_over, first));
    MultisetSum found = gap_.Empty();
    first.proof.MoveInto(found);
    for (Worker& worker : workers_) worker.proof.MoveInto(found);
    if (found.digest() != gap_.digest()) return sketch::FailedProof();
    return std::move(result_);
  }

 private:
  struct Worker {
    MultisetWorkspace proof;
    size_t most_cells;
    bool alone = false;
    bool last_resort = false;  // Whether a table of most_cells is worth trying against the odds.
    size_t first_cells = kFirstCells;
    std::vector<CountedFingerprint> found = {};
  };

  // Records the partition's differences, or else returns about how many it has.
  absl::StatusOr<std::optional<uint64_t>> Peel(Partition partition, Worker& worker) {
    std::array<std::optional<CellTable>, 2> tables;
    for (size_t cells = std::min(worker.first_cells, worker.most_cells);;) {
      const auto ask = [&](size_t side) {
        std::optional<CellTable>& table = tables[side];
        CURVESUM_ASSIGN_OR_RETURN(
            table, sides_[side].summariser->Cells(partition, cells, table ? &*table : nullptr));
        return absl::OkStatus();
      };
      if (worker.alone) {
        CURVESUM_RETURN_IF_ERROR(sides_.ForBoth(ask));
      } else {
        for (const size_t side : {0, 1})
          CURVESUM_RETURN_IF_ERROR(At(sides_.names[side], ask(side)));
      }
      worker.found.clear();
      if (DifferenceOf(tables).Peel(worker.found)) {
        CURVESUM_RETURN_IF_ERROR(Record(worker));
        return std::nullopt;
      }
      const uint64_t estimate = std::min(DifferenceOf(tables).EstimateElements(), at_most_);
      if (cells == worker.most_cells) return estimate;
      size_t next = std::max<uint64_t>(2 * cells, CellsFor(estimate));
      // Repeated rows inflate the estimate of a full table. What the scan has filled costs no pass,
      // and a link carries no cell twice, so that far the steps are short.
      if (partition.bits == 0 && cells < memory_.scan_cells())
        next = std::min({next, 4 * cells, memory_.scan_cells()});
      if (estimate > worker.most_cells && next > worker.most_cells && !worker.last_resort)
        return estimate;
      cells = std::min(next, worker.most_cells);
    }
  }

  static CellTable DifferenceOf(const std::array<std::optional<CellTable>, 2>& tables) {
    CellTable difference = *tables[0];
    difference.Subtract(*tables[1]);
    return difference;
  }

  absl::Status Record(Worker& worker) {
    worker.proof.AddAll(worker.found);
    const std::scoped_lock lock(mutex_);
    for (const CountedFingerprint& element : worker.found)
      CURVESUM_RETURN_IF_ERROR(result_.Add(element));
    return sides_.control.Check();
  }

  // Halves the partition for as long as it is too full.
  absl::Status PeelOrSplit(Partition partition, Worker& worker) {
    CURVESUM_ASSIGN_OR_RETURN(const std::optional<uint64_t> left_over, Peel(partition, worker));
    if (!left_over) {
      worker.first_cells = CellsFor(worker.found.size());
      return absl::OkStatus();
    }
    if (partition.bits == Partition::kMostBits) return sketch::FailedProof();
    CURVESUM_RETURN_IF_ERROR(PeelOrSplit({partition.bits + 1, 2 * partition.index}, worker));
    return PeelOrSplit({partition.bits + 1, 2 * partition.index + 1}, worker);
  }

  absl::Status PeelInPartitions(uint64_t estimate, Worker& first) {
    int bits = std::max(BitsFor(estimate, memory_.cells()), 1);
    // Once the sides keep their fingerprints, small tables are faster, and threads can share the
    // work.
    const bool shared = sides_.both_local() && bits > Partition::kRereadBits;
    int threads = 1;
    if (shared) {
      constexpr int kMostUsefulBits = 12;
      bits = std::max(bits, std::min(BitsFor(estimate, memory_.scan_cells()), kMostUsefulBits));
      threads = static_cast<int>(
          std::clamp<uint64_t>(memory_.cells() / CellsFor(estimate >> bits), 1, sides_.threads));
    }
    first.first_cells = CellsFor(estimate >> bits);
    CURVESUM_RETURN_IF_ERROR(PeelOrSplit({bits, 0}, first));

    std::atomic<uint64_t> next = 1;
    absl::Status status;
    CURVESUM_RETURN_IF_ERROR(input::RunSteps(threads, [&] {
      Worker& worker = workers_.emplace_back(
          Worker{MultisetWorkspace(gap_), std::bit_floor(memory_.cells() / threads), !shared});
      worker.first_cells = first.first_cells;
      return [&] {
        const uint64_t index = next++;
        if (index >> bits != 0) return false;
        const absl::Status peeled = PeelOrSplit({bits, index}, worker);
        const std::scoped_lock lock(mutex_);
        status.Update(peeled);
        return status.ok();
      };
    }));
    return status;
  }

  const SidePair& sides_;
  MemoryLimits memory_;
  MultisetSum gap_;
  std::list<Worker> workers_;
  std::mutex mutex_;  // Guards the result.
  DifferingFingerprints result_;
  uint64_t at_least_;
  uint64_t at_most_;
};

}  // namespace

absl::Status DifferingFingerprints::Add(const CountedFingerprint& element) {
  ++distinct[SideOf(element)];
  copies[SideOf(element)] += CopiesOf(element);
  return list.Append(0, element);
}

absl::Status DifferingFingerprints::ForEach(
    const std::function<absl::Status(const CountedFingerprint&)>& visit) const {
  return list.Read(0, [&](std::string_view entries) {
    while (!entries.empty())
      CURVESUM_RETURN_IF_ERROR(visit(BucketStore::Take<CountedFingerprint>(entries)));
    return absl::OkStatus();
  });
}

absl::StatusOr<DifferingFingerprints> Reconcile(const SidePair& sides, MultisetSum gap,
                                                std::array<int64_t, 2> elements,
                                                MemoryLimits memory, uint64_t most) {
  return Reconciler(sides, std::move(gap), elements, memory).Run(most);
}

}  // namespace curvesum::verify
