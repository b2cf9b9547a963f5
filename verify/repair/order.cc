#include "curvesum/verify/repair/order.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"

namespace curvesum::verify {
namespace {

// A search in depth, with a stack of its own since a chain can have every change.
class Sorter {
 public:
  Sorter(size_t changes, std::vector<Dependency> dependencies, const OrderedChanges& out)
      : all_(std::move(dependencies)), states_(changes, State::kNew), out_(out) {
    std::ranges::sort(all_, {}, [](const Dependency& each) {
      return std::tuple(each.is_need, each.is_need ? each.change : each.fact, each.change,
                        each.constraint);
    });
    const auto first_need = std::ranges::find(all_, true, &Dependency::is_need);
    givers_ = {all_.begin(), first_need};
    needs_ = {first_need, all_.end()};
  }

  absl::Status WriteFrom(uint32_t first) {
    if (states_[first] == State::kNew) Push(first);
    while (!stack_.empty()) {
      Frame& top = stack_.back();
      if (!Advance(top)) {
        states_[top.change] = State::kWritten;
        CURVESUM_RETURN_IF_ERROR(out_.write(top.change));
        stack_.pop_back();
      } else if (const uint32_t next = top.givers.front().change; states_[next] == State::kNew) {
        Push(next);
      } else {
        CURVESUM_RETURN_IF_ERROR(BreakCycleThrough(next));
      }
    }
    return absl::OkStatus();
  }

 private:
  enum class State : uint8_t { kNew, kWaiting, kWritten };

  // It waits for the first of the givers of its first need.
  struct Frame {
    uint32_t change;
    std::span<Dependency> needs;
    std::span<Dependency> givers;
  };

  std::span<Dependency> GiversOf(std::span<const Dependency> needs) const {
    if (needs.empty()) return {};
    return std::ranges::equal_range(givers_, needs.front().fact, {}, &Dependency::fact);
  }

  void Push(uint32_t change) {
    states_[change] = State::kWaiting;
    const std::span<Dependency> needs =
        std::ranges::equal_range(needs_, change, {}, &Dependency::change);
    stack_.push_back({change, needs, GiversOf(needs)});
  }

  // Returns whether the change still has to wait.
  bool Advance(Frame& frame) const {
    while (!frame.needs.empty()) {
      if (frame.givers.empty() || frame.needs.front().is_void) {
        frame.needs = frame.needs.subspan(1);
        frame.givers = GiversOf(frame.needs);
        continue;
      }
      const Dependency& giver = frame.givers.front();
      if (!giver.is_void && giver.change != frame.change &&
          states_[giver.change] != State::kWritten)
        return true;
      frame.givers = frame.givers.subspan(1);
    }
    return false;
  }

  absl::Status BreakCycleThrough(uint32_t change) {
    for (const bool free : {true, false}) {
      for (size_t depth = stack_.size(); depth-- > 0;) {
        Dependency& giver = stack_[depth].givers.front();
        Dependency& needer = stack_[depth].needs.front();
        CURVESUM_ASSIGN_OR_RETURN(const Loosened loosened, out_.loosen(giver, needer, free));
        if (loosened != Loosened::kNeither) {
          (loosened == Loosened::kGiver ? giver : needer).is_void = true;
          for (; stack_.size() > depth + 1; stack_.pop_back())
            states_[stack_.back().change] = State::kNew;
          return absl::OkStatus();
        }
        if (stack_[depth].change == change) break;
      }
    }
    return out_.refuse(change);
  }

  std::vector<Dependency> all_;
  std::span<Dependency> givers_;  // By their facts.
  std::span<Dependency> needs_;   // By their changes.
  std::vector<State> states_;
  std::vector<Frame> stack_;
  const OrderedChanges& out_;
};

}  // namespace

absl::Status WriteInOrder(std::span<const uint32_t> changes, std::vector<Dependency> dependencies,
                          const OrderedChanges& out) {
  Sorter sorter(changes.size(), std::move(dependencies), out);
  // One that a cycle has put back is reached again, since it came later than this one.
  for (const uint32_t change : changes) CURVESUM_RETURN_IF_ERROR(sorter.WriteFrom(change));
  return absl::OkStatus();
}

}  // namespace curvesum::verify
