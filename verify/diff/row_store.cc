#include "curvesum/verify/diff/row_store.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"

namespace curvesum::verify {
namespace {

struct RowHead {
  Fingerprint fingerprint;
  uint64_t count;
  Occurrences occurrences;
  size_t element_size;
  size_t exact_size;
  size_t twin_size;
  uint64_t twins;
  uint64_t undecided;
};
constexpr size_t kNoElement = SIZE_MAX;

struct FetchedHead {
  size_t index;
  size_t size;
  size_t exact_size;
};

}  // namespace

absl::StatusOr<std::vector<Occurrences>> FetchRows(const SidePair& sides, size_t side,
                                                   std::span<const CountedFingerprint> wanted,
                                                   const ElementSink& sink) {
  std::vector<Fingerprint> fingerprints(wanted.size());
  std::ranges::transform(wanted, fingerprints.begin(), &CountedFingerprint::fingerprint);
  CURVESUM_ASSIGN_OR_RETURN(std::vector<Occurrences> occurrences,
                            sides[side].rows->Fetch(fingerprints, sink));
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (occurrences[i].copies >= CopiesOf(wanted[i])) continue;
    if (sides.has_rows(1 - side)) return input::ChangedBetweenReadings();
    return absl::DataLossError(
        "it lacks a row that the sketch counts less than zero times, so the sketch is of no real "
        "data");
  }
  return occurrences;
}

absl::Status RowStore::Append(size_t bucket, const DifferingRow& row) {
  const std::string_view element = row.element.value_or("");
  ++rows_;
  element_bytes_ += element.size() + row.exact.size() + row.twin.size();
  const RowHead head = {
      row.fingerprint,  row.count,       row.occurrences, row.element ? element.size() : kNoElement,
      row.exact.size(), row.twin.size(), row.twins,       row.undecided ? 1U : 0U};
  return row.exact.empty()
             ? store_.Append(bucket, head, element)
             : store_.Append(bucket, head, absl::StrCat(element, row.exact, row.twin));
}

absl::Status RowStore::ForEach(
    size_t bucket, const std::function<absl::Status(const DifferingRow&)>& visit) const {
  return store_.Read(bucket, [&](std::string_view entries) {
    while (!entries.empty()) {
      const auto head = BucketStore::Take<RowHead>(entries);
      DifferingRow row = {head.fingerprint, head.count, std::nullopt, head.occurrences};
      if (head.element_size != kNoElement)
        row.element = BucketStore::TakeBytes(entries, head.element_size);
      row.undecided = head.undecided != 0;
      row.exact = BucketStore::TakeBytes(entries, head.exact_size);
      row.twin = BucketStore::TakeBytes(entries, head.twin_size);
      row.twins = head.twins;
      CURVESUM_RETURN_IF_ERROR(visit(row));
    }
    return absl::OkStatus();
  });
}

absl::Status RowStore::Fetch(const SidePair& sides, size_t side,
                             std::span<const CountedFingerprint> wanted, MemoryLimits memory) {
  if (wanted.empty()) return absl::OkStatus();
  if (!sides.has_rows(side)) {
    for (const CountedFingerprint& each : wanted)
      CURVESUM_RETURN_IF_ERROR(Append(0, {each.fingerprint, CopiesOf(each), std::nullopt, {}}));
    return absl::OkStatus();
  }
  // A row's occurrences are known only at the end of the pass.
  BucketStore fetched(1, memory.list_bytes() / 4);
  const auto keep = [&](size_t index, std::string_view element, std::string_view exact) {
    return fetched.Append(0, FetchedHead{index, element.size(), exact.size()},
                          absl::StrCat(element, exact));
  };
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<Occurrences> occurrences,
                            FetchRows(sides, side, wanted, keep));
  return fetched.Read(0, [&](std::string_view entries) {
    while (!entries.empty()) {
      const auto [index, size, exact_size] = BucketStore::Take<FetchedHead>(entries);
      CURVESUM_RETURN_IF_ERROR(Append(0, {wanted[index].fingerprint, CopiesOf(wanted[index]),
                                          BucketStore::TakeBytes(entries, size), occurrences[index],
                                          false, BucketStore::TakeBytes(entries, exact_size)}));
    }
    return absl::OkStatus();
  });
}

}  // namespace curvesum::verify
