#include "curvesum/verify/live/candidate.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/verify/live/row_watch.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {
namespace {

struct CandidateHead {
  RowWatch watch;
  size_t key_size;
  size_t history_size;
  std::array<size_t, 2> rows;
};

struct FoundHead {
  size_t element_size;
  size_t exact_size;
  uint64_t alike;
  uint64_t copies;
};

}  // namespace

Candidate Candidate::Take(std::string_view& entries) {
  const auto head = BucketStore::Take<CandidateHead>(entries);
  Candidate candidate = {std::string(BucketStore::TakeBytes(entries, head.key_size)), head.watch};
  candidate.history.resize(head.history_size);
  for (RowWatch::Value& value : candidate.history)
    value = BucketStore::Take<RowWatch::Value>(entries);
  for (const size_t side : {0, 1}) {
    candidate.rows[side].resize(head.rows[side]);
    for (FoundRow& row : candidate.rows[side]) {
      const auto found = BucketStore::Take<FoundHead>(entries);
      row = {0, std::string(BucketStore::TakeBytes(entries, found.element_size)),
             std::string(BucketStore::TakeBytes(entries, found.exact_size)), found.alike,
             found.copies};
    }
  }
  return candidate;
}

absl::Status Candidate::AppendTo(BucketStore& store) const {
  std::string rest = key;
  for (const RowWatch::Value& value : history) BucketStore::Put(value, rest);
  for (const std::vector<FoundRow>& of_side : rows) {
    for (const FoundRow& row : of_side) {
      BucketStore::Put(FoundHead{row.element.size(), row.exact.size(), row.alike, row.copies},
                       rest);
      rest.append(row.element).append(row.exact);
    }
  }
  return store.Append(
      0, CandidateHead{watch, key.size(), history.size(), {rows[0].size(), rows[1].size()}}, rest);
}

// Each side's look brings as much again, which a link has in several forms.
size_t Candidate::cost() const {
  size_t bytes = sizeof(Candidate) + 4 * key.size() + history.size() * sizeof(RowWatch::Value);
  for (const std::vector<FoundRow>& of_side : rows) {
    for (const FoundRow& row : of_side)
      bytes += 4 * (sizeof row + row.element.size() + row.exact.size());
  }
  return bytes;
}

}  // namespace curvesum::verify
