#include "curvesum/verify/diff/close_pairs.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <tuple>

#include "curvesum/base/status.h"

namespace curvesum::verify {
namespace {

bool AreClose(const MeasuredRow& left, const MeasuredRow& right,
              std::span<const ColumnTolerance> tolerances) {
  for (size_t i = 0; i < tolerances.size(); ++i) {
    if (!tolerances[i].tolerance.Allows(left.quantities[i], right.quantities[i])) return false;
  }
  return true;
}

// A largest matching of rows that are in order. With one tolerance, it is best to give each left
// row the first right one that is free. With more, an earlier pair may have to make way.
class Matcher {
 public:
  Matcher(RowGroup& rows, std::span<const ColumnTolerance> tolerances, Control& control)
      : left_(rows[0]),
        right_(rows[1]),
        tolerances_(tolerances),
        control_(control),
        pairs_(right_.size()),
        reached_from_(right_.size()),
        reached_by_(left_.size()) {}

  absl::Status Run() {
    FindWindows();
    size_t first_free = 0;
    for (size_t left = 0; left < left_.size(); ++left) {
      first_free = std::max(first_free, windows_[left].start);
      while (first_free < right_.size() && right_[first_free].unpaired == 0) ++first_free;
      for (size_t right = first_free; right < windows_[left].stop && left_[left].unpaired != 0;
           ++right) {
        if (right_[right].unpaired == 0 || !AreClose(left_[left], right_[right], tolerances_))
          continue;
        reached_from_[right] = left;
        PairAlongPath(left, right);
        reached_from_[right].reset();
      }
      CURVESUM_RETURN_IF_ERROR(control_.Check());
    }
    for (size_t left = 0; left < left_.size() && tolerances_.size() > 1; ++left) {
      while (left_[left].unpaired != 0 && MakeWayFor(left))
        CURVESUM_RETURN_IF_ERROR(control_.Check());
    }
    return absl::OkStatus();
  }

 private:
  // The right rows that are within the first tolerance of a left one.
  struct Window {
    size_t start = 0;
    size_t stop = 0;
  };

  void FindWindows() {
    Window window;
    for (const MeasuredRow& left : left_) {
      const auto close = [&](size_t right) {
        return AreClose(left, right_[right], tolerances_.first(1));
      };
      while (window.start < right_.size() &&
             right_[window.start].quantities[0] < left.quantities[0] && !close(window.start))
        ++window.start;
      window.stop = std::max(window.stop, window.start);
      while (window.stop < right_.size() && close(window.stop)) ++window.stop;
      windows_.push_back(window);
    }
  }

  // Searches breadth first for a path to a free right row, by turns through a close row and a
  // partner. What a search reached in vain leads nowhere later either, and stays marked.
  bool MakeWayFor(size_t start) {
    std::vector<size_t> lefts = {start};
    std::vector<size_t> rights;
    for (size_t next = 0; next < lefts.size(); ++next) {
      const size_t left = lefts[next];
      for (size_t right = windows_[left].start; right < windows_[left].stop; ++right) {
        if (reached_from_[right] || !AreClose(left_[left], right_[right], tolerances_)) continue;
        reached_from_[right] = left;
        rights.push_back(right);
        if (right_[right].unpaired != 0) {
          PairAlongPath(start, right);
          for (const size_t each : lefts) reached_by_[each].reset();
          for (const size_t each : rights) reached_from_[each].reset();
          return true;
        }
        for (const auto& [partner, copies] : pairs_[right]) {
          if (copies == 0 || partner == start || reached_by_[partner]) continue;
          reached_by_[partner] = right;
          lefts.push_back(partner);
        }
      }
    }
    return false;
  }

  // Each left row on the path moves on to its next right row, with as many copies as all can.
  void PairAlongPath(size_t start, size_t end) {
    uint64_t copies = std::min(left_[start].unpaired, right_[end].unpaired);
    for (size_t left = *reached_from_[end]; left != start;
         left = *reached_from_[*reached_by_[left]])
      copies = std::min(copies, pairs_[*reached_by_[left]][left]);
    for (size_t right = end;;) {
      const size_t left = *reached_from_[right];
      pairs_[right][left] += copies;
      if (left == start) break;
      right = *reached_by_[left];
      pairs_[right][left] -= copies;
    }
    left_[start].unpaired -= copies;
    right_[end].unpaired -= copies;
  }

  std::vector<MeasuredRow>& left_;
  std::vector<MeasuredRow>& right_;
  std::span<const ColumnTolerance> tolerances_;
  Control& control_;
  std::vector<Window> windows_;
  std::vector<std::map<size_t, uint64_t>> pairs_;    // For a right row, the copies by left row.
  std::vector<std::optional<size_t>> reached_from_;  // For a right row, a close left one.
  std::vector<std::optional<size_t>> reached_by_;    // For a left row, one of its partners.
};

}  // namespace

absl::Status PairCloseRows(RowGroup& rows, std::span<const ColumnTolerance> tolerances,
                           Control& control) {
  auto& [left, right] = rows;
  if (left.size() == 1 && right.size() == 1) {
    const uint64_t copies =
        AreClose(left[0], right[0], tolerances) ? std::min(left[0].unpaired, right[0].unpaired) : 0;
    left[0].unpaired -= copies;
    right[0].unpaired -= copies;
    return absl::OkStatus();
  }
  if (left.empty() || right.empty()) return absl::OkStatus();
  for (std::vector<MeasuredRow>& side : rows) {
    std::ranges::sort(
        side, {}, [](const MeasuredRow& row) { return std::tie(row.quantities, row.fingerprint); });
  }
  return Matcher(rows, tolerances, control).Run();
}

}  // namespace curvesum::verify
