#include "curvesum/verify/diff/within_tolerance.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <list>
#include <mutex>
#include <numeric>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/input/workers.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/diff/close_pairs.h"
#include "curvesum/verify/diff/collect.h"
#include "curvesum/verify/diff/grouped_rows.h"

namespace curvesum::verify {
namespace {

// One thread's part in pairing the rows of each group.
class GroupPairer {
 public:
  struct Shared {
    std::span<const ColumnTolerance> tolerances;
    const GroupedRows& rows;
    Control& control;
    BeyondTolerance result;
    std::mutex mutex = {};  // Guards the result.
  };

  // With `proves`, it adds up the rows that the sides do not share.
  GroupPairer(Shared& shared, size_t memory, const MultisetSum& like, bool proves)
      : shared_(shared), memory_(memory), proof_(like), proves_(proves) {}

  // Takes those groups of a bucket that are in `part`, by halves if they are too many for the
  // memory.
  absl::Status Pair(size_t bucket, Partition part = {}) {
    const absl::Status loaded = Load(bucket, part);
    if (loaded.ok()) return PairHeld();
    if (!absl::IsResourceExhausted(loaded) || part.bits == Partition::kMostBits) return loaded;
    CURVESUM_RETURN_IF_ERROR(Pair(bucket, {part.bits + 1, 2 * part.index}));
    return Pair(bucket, {part.bits + 1, 2 * part.index + 1});
  }

  void AddProofTo(MultisetSum& sum) { proof_.MoveInto(sum); }

 private:
  struct Held {
    GroupedRows::Head head;
    size_t offset;  // Of its fields.
  };

  size_t cost() const {
    return held_.size() * (320 + 128 * shared_.tolerances.size()) + 3 * fields_.size();
  }

  absl::Status Load(size_t bucket, Partition part) {
    held_.clear();
    fields_.clear();
    CURVESUM_RETURN_IF_ERROR(
        shared_.rows.ForEach(bucket, [&](const GroupedRows::Head& head, std::string_view fields) {
          if (!part.Holds(head.group)) return absl::OkStatus();
          held_.push_back({head, fields_.size()});
          fields_ += fields;
          if (cost() <= memory_ || held_.size() <= 2) return absl::OkStatus();
          SortAndCancel();
          DropUnusedFields();
          if (cost() <= memory_ - memory_ / 4 || held_.size() <= 2) return absl::OkStatus();
          return absl::ResourceExhaustedError(absl::StrCat(
              "--tolerance cannot pair the rows: over ", held_.size() - 1,
              " of them share one key; give a --key that tells rows apart, or more --max-memory"));
        }));
    SortAndCancel();
    return shared_.control.Check();
  }

  // Leaves each row once, and none that the sides have equally often. The groups are hashes, so
  // their top bits all but sort them.
  void SortAndCancel() {
    const int shift = std::countl_zero(uint64_t{held_.size()} | 1);
    const auto slot_of = [shift](const Held& each) { return each.head.group.words[2] >> shift; };
    ends_.assign((UINT64_MAX >> shift) + 1, 0);
    for (const Held& each : held_) ++ends_[slot_of(each)];
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), size_t{0});
    order_.resize(held_.size());
    for (const Held& each : held_) order_[ends_[slot_of(each)]++] = &each;
    size_t start = 0;
    for (const size_t end : ends_) {
      if (end - start > 1) {
        std::ranges::sort(std::span(order_).subspan(start, end - start), {}, [](const Held* each) {
          return std::tie(each->head.group, each->head.row.fingerprint);
        });
      }
      start = end;
    }
    sorted_.clear();
    for (const Held* const each : order_) {
      if (sorted_.empty() || sorted_.back().head.row.fingerprint != each->head.row.fingerprint) {
        sorted_.push_back(*each);
        continue;
      }
      sorted_.back().head.row.count += each->head.row.count;
      if (sorted_.back().head.row.count == 0) sorted_.pop_back();
    }
    held_.swap(sorted_);
  }

  void DropUnusedFields() {
    std::string used;
    for (Held& each : held_)
      used.append(fields_, std::exchange(each.offset, used.size()), each.head.size);
    fields_ = std::move(used);
  }

  absl::Status PairHeld() {
    std::vector<CountedFingerprint> found;
    for (const Held& each : held_) found.push_back(each.head.row);
    if (proves_) proof_.AddAll(found);
    found.clear();
    uint64_t pairs = 0;
    RowGroup group;
    for (size_t i = 0; i < held_.size(); ++i) {
      const CountedFingerprint& row = held_[i].head.row;
      const size_t side = SideOf(row);
      if (side == 0) pairs += CopiesOf(row);
      MeasuredRow& measured = group[side].emplace_back(MeasuredRow{row.fingerprint, CopiesOf(row)});
      std::string_view fields = std::string_view(fields_).substr(held_[i].offset);
      for (const ColumnTolerance& each : shared_.tolerances)
        measured.quantities.push_back(
            each.QuantityOf(side, record::ValueIn(record::TakeField(fields))));
      if (i + 1 < held_.size() && held_[i + 1].head.group == held_[i].head.group) continue;
      CURVESUM_RETURN_IF_ERROR(PairCloseRows(group, shared_.tolerances, shared_.control));
      pairs -= TakeUnpaired(group[0], 1, found);
      TakeUnpaired(group[1], -1, found);
    }
    const std::scoped_lock lock(shared_.mutex);
    shared_.result.pairs_within += pairs;
    for (const CountedFingerprint& each : found)
      CURVESUM_RETURN_IF_ERROR(shared_.result.differences.Add(each));
    return absl::OkStatus();
  }

  // Returns how many copies they have.
  static uint64_t TakeUnpaired(std::vector<MeasuredRow>& rows, int sign,
                               std::vector<CountedFingerprint>& unpaired) {
    uint64_t copies = 0;
    for (const MeasuredRow& row : rows) {
      if (row.unpaired != 0)
        unpaired.push_back({row.fingerprint, sign * static_cast<int64_t>(row.unpaired)});
      copies += row.unpaired;
    }
    rows.clear();
    return copies;
  }

  Shared& shared_;
  size_t memory_;
  MultisetWorkspace proof_;
  bool proves_;
  std::vector<Held> held_;
  std::string fields_;
  std::vector<size_t> ends_;  // Of each slot, in the order.
  std::vector<const Held*> order_;
  std::vector<Held> sorted_;
};

absl::Status AddAllRows(const SidePair& sides, const MultisetSum& like, GroupedRows& rows) {
  return sides.ForBoth([&](size_t side) {
    std::list<GroupedRows::Writer> writers;
    return sides[side].all_rows->ReadAll([&] {
      return [&, &writer = writers.emplace_back(rows, side, like)](const input::Batch& batch) {
        CURVESUM_RETURN_IF_ERROR(sides.control.Check());
        return writer.Add(batch.elements, side == 0 ? 1 : -1);
      };
    });
  });
}

absl::Status AddDifferingRows(const SidePair& sides, const DifferingFingerprints& differences,
                              const MultisetSum& like, MemoryLimits memory, GroupedRows& rows) {
  std::array<GroupedRows::Writer, 2> writers = {{{rows, 0, like}, {rows, 1, like}}};
  return InPasses(sides, differences, memory,
                  [&](size_t side, std::span<const CountedFingerprint> wanted) {
                    return FetchRows(sides, side, wanted,
                                     [&](size_t index, std::string_view record, std::string_view) {
                                       return writers[side].Add({&record, 1}, wanted[index].count);
                                     })
                        .status();
                  });
}

}  // namespace

absl::StatusOr<BeyondTolerance> ReconcileWithin(std::span<const ColumnTolerance> tolerances,
                                                const SidePair& sides, const MultisetSum& gap,
                                                std::array<int64_t, 2> elements,
                                                MemoryLimits memory) {
  // If many rows differ, one pass over all of them is less work than finding and fetching those.
  const uint64_t all = elements[0] + elements[1];
  const uint64_t most_fetched = sides[0].all_rows != nullptr && sides[1].all_rows != nullptr
                                    ? std::min<uint64_t>(all / 16, 16 * memory.wanted_rows())
                                    : UINT64_MAX;
  CURVESUM_ASSIGN_OR_RETURN(const DifferingFingerprints differences,
                            Reconcile(sides, gap, elements, memory, most_fetched));
  const bool reads_all = differences.estimate.has_value();
  GroupedRows rows(tolerances, reads_all ? all : differences.distinct[0] + differences.distinct[1],
                   memory);
  CURVESUM_RETURN_IF_ERROR(reads_all ? AddAllRows(sides, gap, rows)
                                     : AddDifferingRows(sides, differences, gap, memory, rows));

  constexpr size_t kBytesOfAThread = size_t{16} << 20;
  const auto threads = static_cast<int>(std::clamp<size_t>(
      std::min(memory.pairing_bytes() / kBytesOfAThread, rows.buckets()), 1, sides.threads));
  GroupPairer::Shared shared = {
      tolerances, rows, sides.control, {{BucketStore(1, memory.list_bytes())}}};
  std::list<GroupPairer> pairers;
  std::atomic<size_t> next = 0;
  absl::Status status;
  CURVESUM_RETURN_IF_ERROR(input::RunSteps(threads, [&] {
    return [&, &pairer =
                   pairers.emplace_back(shared, memory.pairing_bytes() / threads, gap, reads_all)] {
      const size_t bucket = next++;
      if (bucket >= rows.buckets()) return false;
      const absl::Status paired = pairer.Pair(bucket);
      const std::scoped_lock lock(shared.mutex);
      status.Update(paired);
      return status.ok();
    };
  }));
  CURVESUM_RETURN_IF_ERROR(status);
  MultisetSum found = gap.Empty();
  for (GroupPairer& pairer : pairers) pairer.AddProofTo(found);
  if (reads_all && found.digest() != gap.digest())
    return At("one side", input::ChangedBetweenReadings());
  return std::move(shared.result);
}

}  // namespace curvesum::verify
