#include "curvesum/verify/sides/part_index.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/hash_index.h"

namespace curvesum::verify {
namespace {

// What stands before the tags of one batch.
struct Run {
  uint64_t part;
  Checksum checksum;
};

uint32_t TagOf(const Fingerprint& fingerprint) { return fingerprint.words[2]; }

uint64_t KeyOf(uint32_t tag) { return uint64_t{tag} << 32; }

// With more rows than this, nearly every part would be read anyway.
constexpr size_t kMostWanted = 1 << 14;

}  // namespace

Checksum Checksum::Of(std::span<const Fingerprint> fingerprints) {
  Checksum checksum = {.elements = fingerprints.size()};
  for (const Fingerprint& fingerprint : fingerprints) checksum.sum += fingerprint.words[2];
  return checksum;
}

void PartIndex::Add(std::optional<uint64_t> part, std::span<const Fingerprint> fingerprints) {
  std::vector<uint32_t> tags(part ? fingerprints.size() : 0);
  std::ranges::transform(fingerprints.first(tags.size()), tags.begin(), TagOf);
  const std::string_view bytes(reinterpret_cast<const char*>(tags.data()),
                               std::span(tags).size_bytes());
  const Run run = {part.value_or(0), Checksum::Of(fingerprints)};
  const std::scoped_lock lock(mutex_);
  if (store_ && (!part || !store_->Append(0, run, bytes).ok())) store_.reset();
}

std::optional<PartIndex::Selection> PartIndex::Select(std::span<const Fingerprint> wanted) const {
  if (!store_ || wanted.size() > kMostWanted) return std::nullopt;
  std::vector<HashIndex::Entry> entries;
  entries.reserve(wanted.size());
  for (const Fingerprint& fingerprint : wanted) entries.push_back({KeyOf(TagOf(fingerprint)), 0});
  const HashIndex index(std::move(entries));

  Selection selection;
  std::map<uint64_t, Checksum> checksums;
  const auto look = [&](std::string_view runs) {
    while (!runs.empty()) {
      const auto run = BucketStore::Take<Run>(runs);
      checksums[run.part].Add(run.checksum);
      for (uint64_t i = 0; i < run.checksum.elements; ++i) {
        if (!index.Find(KeyOf(BucketStore::Take<uint32_t>(runs))).empty())
          selection.parts.insert(run.part);
      }
    }
    return absl::OkStatus();
  };
  if (!store_->Read(0, look).ok()) return std::nullopt;
  for (const uint64_t part : selection.parts) selection.checksum.Add(checksums[part]);
  return selection;
}

}  // namespace curvesum::verify
