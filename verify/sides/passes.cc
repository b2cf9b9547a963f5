#include "curvesum/verify/sides/passes.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "curvesum/base/hash_index.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/multiset_workspace.h"

namespace curvesum::verify {

absl::Status Pass::Run(bool origins, MultisetSum* sum,
                       const std::function<FingerprintSink()>& new_sink) {
  struct alignas(64) Thread {
    MultisetWorkspace workspace;
    FingerprintSink sink;
    std::vector<Fingerprint> fingerprints = {};
    Checksum checksum = {};
  };
  std::list<Thread> all;
  const auto new_thread = [&] {
    return [this, sum, &thread = all.emplace_back(Thread{MultisetWorkspace(empty), new_sink()})](
               const input::Batch& batch) {
      CURVESUM_RETURN_IF_ERROR(control.Check());
      if (batch.elements.empty()) return absl::OkStatus();
      thread.fingerprints.resize(std::max(thread.fingerprints.size(), batch.elements.size()));
      const auto fingerprints = std::span(thread.fingerprints).first(batch.elements.size());
      if (sum != nullptr) {
        thread.workspace.AddAll(batch.elements, fingerprints.data());
      } else {
        thread.workspace.FindFingerprints(batch.elements, fingerprints.data());
      }
      thread.checksum.Add(Checksum::Of(fingerprints));
      if (index != nullptr) index->Add(batch.part, fingerprints);
      return thread.sink(batch, fingerprints);
    };
  };
  input::ReadOptions options = {
      .threads = threads, .origins = origins, .parts = index != nullptr, .details = exact};
  if (parts != nullptr)
    options.wanted_parts = [this](uint64_t part) { return parts->contains(part); };
  CURVESUM_ASSIGN_OR_RETURN(read, source.Read(options, new_thread));
  checksum = {};
  for (Thread& thread : all) {
    checksum.Add(thread.checksum);
    if (sum != nullptr) thread.workspace.MoveInto(*sum);
  }
  return absl::OkStatus();
}

absl::StatusOr<sketch::CellTable> Pass::Cells(Partition partition, size_t cells, MultisetSum* sum) {
  // Each thread has a table of its own while they are few and small. Beyond that threads share
  // them.
  constexpr size_t kMostCellsInAll = size_t{1} << 17;
  struct Shared {
    explicit Shared(size_t size) : table(size) {}
    sketch::CellTable table;
    std::mutex mutex;
  };
  std::deque<Shared> tables;
  size_t sinks = 0;
  CURVESUM_RETURN_IF_ERROR(Run(/*origins=*/false, sum, [&] {
    if (tables.empty() || (tables.size() + 1) * cells <= kMostCellsInAll)
      tables.emplace_back(cells);
    return [partition, &shared = tables[sinks++ % tables.size()]](
               const input::Batch&, std::span<Fingerprint> fingerprints) {
      if (partition.bits != 0) {
        const auto others = std::ranges::remove_if(
            fingerprints, [&](const Fingerprint& each) { return !partition.Holds(each); });
        fingerprints = fingerprints.first(fingerprints.size() - others.size());
      }
      const std::scoped_lock lock(shared.mutex);
      shared.table.AddAll(fingerprints);
      return absl::OkStatus();
    };
  }));
  if (tables.empty()) return sketch::CellTable(cells);
  for (size_t i = 1; i < tables.size(); ++i) tables[0].table.Merge(tables[i].table);
  return std::move(tables[0].table);
}

absl::StatusOr<sketch::CellTable> Pass::Sketch(size_t cells, MultisetSum& sum) {
  CURVESUM_ASSIGN_OR_RETURN(sketch::CellTable table, Cells({}, cells, &sum));
  if (read.needs_second_reading) {
    Pass again = {source, empty, threads, control};
    CURVESUM_RETURN_IF_ERROR(again.Cells({}, sketch::CellTable::kSubtables).status());
    if (again.checksum != checksum) return input::ChangedBetweenReadings();
  }
  return table;
}

absl::StatusOr<std::vector<Occurrences>> Pass::Fetch(std::span<const Fingerprint> wanted,
                                                     const ElementSink& sink) {
  // The top bits of the first word may all be the same, as a partition's are.
  std::vector<HashIndex::Entry> entries(wanted.size());
  for (uint32_t i = 0; i < wanted.size(); ++i) entries[i] = {wanted[i].words[2], i};
  const HashIndex index(std::move(entries));
  std::vector<Occurrences> occurrences(wanted.size());
  std::vector<size_t> first_forms(exact ? wanted.size() : 0);
  std::mutex mutex;
  const auto look = [&](const input::Batch& batch, std::span<Fingerprint> fingerprints) {
    for (size_t i = 0; i < fingerprints.size(); ++i) {
      for (const HashIndex::Entry& entry : index.Find(fingerprints[i].words[2])) {
        if (wanted[entry.position] != fingerprints[i]) continue;
        const std::scoped_lock lock(mutex);
        Occurrences& found = occurrences[entry.position];
        found.Add(batch.origins[i]);
        const std::string form = exact && batch.details ? batch.details(i).exact : "";
        if (exact) {
          const size_t hash = std::hash<std::string>()(form);
          if (found.copies == 1) first_forms[entry.position] = hash;
          found.alike += hash == first_forms[entry.position] ? 1 : 0;
        }
        if (found.copies == 1)
          CURVESUM_RETURN_IF_ERROR(sink(entry.position, batch.elements[i], form));
      }
    }
    return absl::OkStatus();
  };
  CURVESUM_RETURN_IF_ERROR(Run(/*origins=*/true, nullptr, [&] { return look; }));
  return occurrences;
}

absl::StatusOr<std::vector<SimilarRow>> Pass::FindSimilar(const RowHashes& rows) {
  constexpr size_t kMostRowsOfAHash = 2;
  const SimilarityIndex index(rows);
  std::vector<std::atomic<uint64_t>> scores(
      rows.size());  // Copied here, to be read without the lock.
  std::vector<SimilarRow> best(rows.size());
  MultisetWorkspace workspace(empty);
  std::mutex mutex;
  const auto consider = [&](size_t row, uint64_t score, std::string_view record) {
    const std::scoped_lock lock(mutex);
    SimilarRow similar = {score};
    workspace.FindFingerprints({&record, 1}, &similar.fingerprint);
    if (score > best[row].common_values) best[row] = similar;
    scores[row] = best[row].common_values;
  };
  const auto look = [&](const input::Batch& batch) {
    RowHashes one = {rows.columns, rows.key};
    std::vector<uint32_t> found;
    for (const std::string_view record : batch.elements) {
      one.hashes.clear();
      one.Append(record);
      index.Find(one[0], kMostRowsOfAHash, found);
      for (const uint32_t row : found) {
        const uint64_t score = CommonValues(one[0], rows[row]) + (rows.key.empty() ? 0 : 1);
        if (score > scores[row].load(std::memory_order_relaxed)) consider(row, score, record);
      }
    }
    return control.Check();
  };
  CURVESUM_ASSIGN_OR_RETURN(read, source.Read({.threads = threads}, [&] { return look; }));
  return best;
}

}  // namespace curvesum::verify
