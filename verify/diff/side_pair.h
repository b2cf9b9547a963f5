#ifndef CURVESUM_VERIFY_DIFF_SIDE_PAIR_H_
#define CURVESUM_VERIFY_DIFF_SIDE_PAIR_H_

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/base/control.h"
#include "curvesum/base/status.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// The two sides of a diff, once they are open.
struct SidePair {
  std::array<Side, 2> sides;
  std::array<std::string, 2> names;  // For errors.
  int threads;                       // In all, on this machine.
  Control& control;

  const Side& operator[](size_t side) const { return sides[side]; }
  bool has_rows(size_t side) const { return sides[side].rows != nullptr; }
  bool is_local(size_t side) const { return sides[side].dataset != nullptr; }
  bool both_local() const { return is_local(0) && is_local(1); }

  // The size of the smaller sketch, if a side is one.
  std::optional<size_t> stored_cells() const {
    std::optional<size_t> cells;
    for (const Side& side : sides) {
      if (side.sketch) cells = std::min(cells.value_or(SIZE_MAX), side.sketch->cells);
    }
    return cells;
  }

  // Whether ForBoth works on the two at once.
  bool overlap() const {
    if (!has_rows(0) || !has_rows(1)) return false;
    if (sides[0].needs_calling_thread() && sides[1].needs_calling_thread()) return false;
    return !both_local() || threads >= 2;
  }

  // Calls work(0) and work(1), and puts the side's name before an error.
  absl::Status ForBoth(const std::function<absl::Status(size_t side)>& work) const {
    const auto on = [&](size_t side) { return [&, side] { return At(names[side], work(side)); }; };
    if (!overlap()) {
      CURVESUM_RETURN_IF_ERROR(on(0)());
      return on(1)();
    }
    const size_t here = sides[1].needs_calling_thread() ? 1 : 0;
    return control.RunBoth(on(here), on(1 - here));
  }
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_SIDE_PAIR_H_
