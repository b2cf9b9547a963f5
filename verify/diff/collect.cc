#include "curvesum/verify/diff/collect.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/hash_index.h"
#include "curvesum/base/status.h"

namespace curvesum::verify {
namespace {

using Wanted = std::array<std::vector<CountedFingerprint>, 2>;

CollectedRows NoRows(MemoryLimits memory) {
  return {RowStore(1, memory.list_bytes()), RowStore(1, memory.list_bytes())};
}

// The smallest fingerprints of each side, which are the same in every run.
absl::StatusOr<Wanted> Smallest(const DifferingFingerprints& differences, size_t size) {
  Wanted heaps;
  CURVESUM_RETURN_IF_ERROR(differences.ForEach([&](const CountedFingerprint& element) {
    std::vector<CountedFingerprint>& heap = heaps[SideOf(element)];
    if (heap.size() == size) {
      if (element > heap.front()) return absl::OkStatus();
      std::ranges::pop_heap(heap);
      heap.pop_back();
    }
    heap.push_back(element);
    std::ranges::push_heap(heap);
    return absl::OkStatus();
  }));
  return heaps;
}

// The right side's differing rows that are most like these left ones.
absl::StatusOr<std::vector<CountedFingerprint>> PartnersOf(const RowStore& left,
                                                           const SidePair& sides,
                                                           const DifferingFingerprints& differences,
                                                           RowHashes rows, MemoryLimits memory) {
  const size_t most_hashes = memory.list_bytes() / 32;
  CURVESUM_RETURN_IF_ERROR(left.ForEach(0, [&](const DifferingRow& row) {
    if (rows.hashes.size() < most_hashes) rows.Append(*row.element);
    return absl::OkStatus();
  }));
  const absl::StatusOr<std::vector<SimilarRow>> alike = sides[1].rows->FindSimilar(rows);
  CURVESUM_RETURN_IF_ERROR(At(sides.names[1], alike.status()));
  std::vector<HashIndex::Entry> entries;
  for (uint32_t i = 0; i < alike->size(); ++i)
    entries.push_back({(*alike)[i].fingerprint.words[2], i});
  const HashIndex index(std::move(entries));
  std::vector<CountedFingerprint> partners;
  CURVESUM_RETURN_IF_ERROR(differences.ForEach([&](const CountedFingerprint& element) {
    if (SideOf(element) == 1 && !index.Find(element.fingerprint.words[2]).empty())
      partners.push_back(element);
    return absl::OkStatus();
  }));
  return partners;
}

}  // namespace

absl::Status InPasses(
    const SidePair& sides, const DifferingFingerprints& differences, MemoryLimits memory,
    const std::function<absl::Status(size_t side, std::span<const CountedFingerprint>)>& fetch) {
  Wanted wanted;
  for (const size_t side : {0, 1})
    wanted[side].reserve(std::min<uint64_t>(differences.distinct[side], memory.wanted_rows()));
  const auto pass = [&](size_t side) {
    if (!wanted[side].empty()) CURVESUM_RETURN_IF_ERROR(fetch(side, wanted[side]));
    wanted[side].clear();
    return absl::OkStatus();
  };
  CURVESUM_RETURN_IF_ERROR(differences.ForEach([&](const CountedFingerprint& element) {
    wanted[SideOf(element)].push_back(element);
    return wanted[SideOf(element)].size() < memory.wanted_rows() ? absl::OkStatus()
                                                                 : sides.ForBoth(pass);
  }));
  return sides.ForBoth(pass);
}

absl::StatusOr<CollectedRows> CollectAll(const SidePair& sides,
                                         const DifferingFingerprints& differences,
                                         MemoryLimits memory) {
  CollectedRows rows = NoRows(memory);
  CURVESUM_RETURN_IF_ERROR(InPasses(sides, differences, memory, [&](size_t side, auto wanted) {
    return rows[side].Fetch(sides, side, wanted, memory);
  }));
  return rows;
}

absl::Status AddTwins(const SidePair& sides, MemoryLimits memory, RowStore& left) {
  const auto has_twins = [](const DifferingRow& row) { return row.occurrences.copies > row.count; };
  RowStore done(1, memory.list_bytes());
  RowStore waiting(1, memory.list_bytes());
  std::vector<Fingerprint> wanted;
  const auto fetch = [&] {
    if (wanted.empty()) return absl::OkStatus();
    std::vector<std::string> twins(wanted.size());
    const absl::StatusOr<std::vector<Occurrences>> found =
        sides[1].rows->Fetch(wanted, [&](size_t index, std::string_view, std::string_view exact) {
          twins[index] = exact;
          return absl::OkStatus();
        });
    CURVESUM_RETURN_IF_ERROR(At(sides.names[1], found.status()));
    wanted.clear();
    size_t index = 0;
    return std::exchange(waiting, RowStore(1, memory.list_bytes()))
        .ForEach(0, [&](DifferingRow row) {
          row.twin = twins[index];
          row.twins = (*found)[index++].alike;
          return done.Append(0, row);
        });
  };
  CURVESUM_RETURN_IF_ERROR(left.ForEach(0, [&](const DifferingRow& row) {
    if (!has_twins(row)) return done.Append(0, row);
    wanted.push_back(row.fingerprint);
    CURVESUM_RETURN_IF_ERROR(waiting.Append(0, row));
    const bool full =
        wanted.size() == memory.wanted_rows() || waiting.element_bytes() > memory.pairing_bytes();
    return full ? fetch() : absl::OkStatus();
  }));
  CURVESUM_RETURN_IF_ERROR(fetch());
  left = std::move(done);
  return absl::OkStatus();
}

absl::StatusOr<CollectedRows> CollectSample(const SidePair& sides,
                                            const DifferingFingerprints& differences, size_t size,
                                            const RowHashes& shape, MemoryLimits memory) {
  CollectedRows rows = NoRows(memory);
  CURVESUM_ASSIGN_OR_RETURN(Wanted wanted, Smallest(differences, size));
  const auto fetch = [&](size_t side) {
    return rows[side].Fetch(sides, side, wanted[side], memory);
  };
  if (shape.columns == 0 || !sides.has_rows(0) || !sides.has_rows(1) || wanted[0].empty() ||
      wanted[1].empty()) {
    CURVESUM_RETURN_IF_ERROR(sides.ForBoth(fetch));
    return rows;
  }
  CURVESUM_RETURN_IF_ERROR(At(sides.names[0], fetch(0)));
  CURVESUM_ASSIGN_OR_RETURN(std::vector<CountedFingerprint> partners,
                            PartnersOf(rows[0], sides, differences, shape, memory));
  // If few rows were changed, or the left has few, the right's own sample says more.
  if (2 * partners.size() < wanted[0].size() || wanted[0].size() < size) {
    partners.insert(partners.end(), wanted[1].begin(), wanted[1].end());
    std::ranges::sort(partners);
    partners.erase(std::ranges::unique(partners).begin(), partners.end());
  }
  wanted[1] = std::move(partners);
  CURVESUM_RETURN_IF_ERROR(At(sides.names[1], fetch(1)));
  return rows;
}

}  // namespace curvesum::verify
