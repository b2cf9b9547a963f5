#include "curvesum/verify/diff/listing.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "curvesum/base/status.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/diff/evident_key.h"
#include "curvesum/verify/diff/pairing.h"

namespace curvesum::verify {
namespace {

class Lister {
 public:
  Lister(const ListingOptions& options, Control& control, ChangedRows& changed, DiffResult& result,
         DiffListener& listener)
      : options_(options),
        control_(control),
        changed_(changed),
        result_(result),
        listener_(listener) {}

  absl::Status Run(CollectedRows rows) {
    const uint64_t cost =
        CostOf(rows[0].rows() + rows[1].rows(), rows[0].element_bytes() + rows[1].element_bytes());
    size_t buckets = 1;
    if (cost > options_.memory.pairing_bytes()) {
      CURVESUM_RETURN_IF_ERROR(Begin());
      if (pairs_rows()) {
        buckets = std::min<uint64_t>(4 * cost / options_.memory.pairing_bytes(),
                                     options_.memory.list_bytes() / 1024);
        CURVESUM_ASSIGN_OR_RETURN(rows, Regrouped(rows, buckets));
      }
    }
    for (size_t bucket = 0; bucket < buckets; ++bucket) {
      for (const size_t side : {0, 1}) {
        CURVESUM_RETURN_IF_ERROR(
            rows[side].ForEach(bucket, [&](const DifferingRow& row) { return Hold(side, row); }));
      }
      CURVESUM_RETURN_IF_ERROR(ShowHeld());
    }
    Conclude();
    return absl::OkStatus();
  }

 private:
  bool pairs_rows() const {
    return options_.shape.columns != 0 && !result_.sides[0].is_sketch &&
           !result_.sides[1].is_sketch;
  }

  // About the memory that it takes to hold and pair them.
  uint64_t CostOf(uint64_t rows, uint64_t bytes) const {
    return bytes + rows * (320 + 32 * options_.shape.columns);
  }

  absl::Status Begin() {
    return std::exchange(begun_, true) ? absl::OkStatus() : listener_.Begin(result_);
  }

  // The rows in buckets, such that the two versions of a row fall in the same one.
  absl::StatusOr<CollectedRows> Regrouped(const CollectedRows& rows, size_t buckets) const {
    RowHashes one = options_.shape;
    const auto signature = [&](const DifferingRow& row) {
      one.hashes.clear();
      one.Append(*row.element);
      return one[0];
    };
    GroupingColumn column;
    for (size_t side = 0; side < 2 && one.key.empty(); ++side) {
      CURVESUM_RETURN_IF_ERROR(rows[side].ForEach(0, [&](const DifferingRow& row) {
        column.Add(side, signature(row));
        return absl::OkStatus();
      }));
    }
    const size_t by = one.key.empty() ? 1 + column.Best() : 0;
    const size_t memory = options_.memory.list_bytes();
    CollectedRows grouped = {RowStore(buckets, memory), RowStore(buckets, memory)};
    for (const size_t side : {0, 1}) {
      CURVESUM_RETURN_IF_ERROR(rows[side].ForEach(0, [&](const DifferingRow& row) {
        return grouped[side].Append(signature(row)[by] % buckets, row);
      }));
    }
    return grouped;
  }

  absl::Status Hold(size_t side, DifferingRow row) {
    if (held_cost_ > options_.memory.pairing_bytes()) {
      pairs_parted_ = pairs_rows();
      CURVESUM_RETURN_IF_ERROR(ShowHeld());
    }
    held_cost_ += CostOf(1, row.element.value_or("").size() + row.exact.size() + row.twin.size());
    for (std::string_view* bytes : {&row.exact, &row.twin}) {
      if (!bytes->empty()) *bytes = elements_.emplace_back(*bytes);
    }
    if (row.element) row.element = elements_.emplace_back(*row.element);
    held_[side].push_back(row);
    return absl::OkStatus();
  }

  // The first cell of the key, or else of the record, as an integer if it is one, and as text.
  std::pair<int64_t, std::string_view> KeyForOrder(std::string_view record) const {
    if (options_.shape.columns == 0) return {0, record};
    for (size_t skipped = options_.shape.key.empty() ? 0 : options_.shape.key[0]; skipped > 0;
         --skipped)
      record::TakeField(record);
    const std::string_view text = record::ValueIn(record::TakeField(record)).value_or("");
    int64_t number = 0;
    return {absl::SimpleAtoi(text, &number) ? number : INT64_MAX, text};
  }

  void FocusBareElements(size_t side) {
    std::vector<std::string_view> others;
    for (const DifferingRow& row : held_[1 - side]) others.push_back(row.element.value_or(""));
    std::ranges::sort(others);
    for (DifferingRow& row : held_[side]) {
      const std::string_view element = row.element.value_or("");
      const auto next = std::ranges::lower_bound(others, element);
      for (const std::string_view other : std::span(next - (next == others.begin() ? 0 : 1),
                                                    next + (next == others.end() ? 0 : 1))) {
        row.focus = std::max<size_t>(row.focus,
                                     std::ranges::mismatch(element, other).in1 - element.begin());
      }
    }
  }

  std::vector<Change> PairHeld() {
    RecordLists records;
    for (const size_t side : {0, 1}) {
      std::ranges::sort(held_[side], {}, [](const DifferingRow& row) {
        return std::tie(row.occurrences.origins[0], row.fingerprint);
      });
      if (options_.shape.columns == 0) FocusBareElements(side);
      if (!pairs_rows()) continue;
      for (const DifferingRow& row : held_[side]) records[side].push_back(*row.element);
    }
    const std::vector<std::optional<size_t>> partners =
        PairRows(records, options_.shape, named_key_);
    std::vector<Change> changes;
    std::vector<bool> paired(held_[1].size());
    for (size_t i = 0; i < held_[0].size(); ++i) {
      Change& change = changes.emplace_back(Change{&held_[0][i], nullptr});
      if (partners.empty() || !partners[i]) continue;
      change[1] = &held_[1][*partners[i]];
      paired[*partners[i]] = true;
      changed_.Add(*change[0], *change[1]);
    }
    for (size_t i = 0; i < paired.size(); ++i) {
      if (!paired[i]) changes.push_back({nullptr, &held_[1][i]});
    }
    // Rows that have lines come first, then those that have none, and then those that a sketch
    // knows.
    std::ranges::stable_sort(changes, {}, [this](const Change& change) {
      const DifferingRow& row = *change[change[0] != nullptr ? 0 : 1];
      const uint64_t origin = row.occurrences.origins[0];
      return std::tuple(origin - 1, !row.element,
                        origin == 0 && row.element ? KeyForOrder(*row.element)
                                                   : std::pair<int64_t, std::string_view>());
    });
    return changes;
  }

  absl::Status ShowHeld() {
    const std::vector<Change> changes = PairHeld();
    if (!begun_ && !options_.is_sample) result_.changed = changed_.count();
    CURVESUM_RETURN_IF_ERROR(Begin());
    if (options_.take_all) options_.take_all(changes);
    for (const Change& change : changes) {
      if (result_.shown == options_.limit) {
        result_.all_shown = false;
        break;
      }
      ++result_.shown;
      CURVESUM_RETURN_IF_ERROR(listener_.Show(change));
    }
    held_ = {};
    elements_.clear();
    held_cost_ = 0;
    return control_.Check();
  }

  void Conclude() {
    if (options_.is_sample) {
      result_.all_shown = false;
    } else if (!pairs_parted_) {
      result_.changed = changed_.count();
    }
    result_.pairs_counted = changed_.count();
    result_.changed_by_column = changed_.by_column();
  }

  const ListingOptions& options_;
  Control& control_;
  ChangedRows& changed_;
  DiffResult& result_;
  DiffListener& listener_;
  bool begun_ = false;
  bool pairs_parted_ = false;  // Whether the two versions of a row may not have met.
  std::optional<EvidentKey> named_key_ = NamedKey(result_);
  std::array<std::deque<DifferingRow>, 2> held_;
  std::deque<std::string> elements_;  // Of those.
  uint64_t held_cost_ = 0;
};

}  // namespace

absl::Status ListRows(CollectedRows rows, const ListingOptions& options, Control& control,
                      ChangedRows& changed, DiffResult& result, DiffListener& listener) {
  return Lister(options, control, changed, result, listener).Run(std::move(rows));
}

}  // namespace curvesum::verify
