// The rule of a live diff, against a model of one replicated row.

#include "curvesum/verify/live/row_watch.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include "curvesum/input/feed.h"
#include "curvesum/verify/live/follower.h"
#include "gtest/gtest.h"

namespace curvesum::verify {
namespace {

using Verdict = RowWatch::Verdict;

enum class Writes : uint8_t { kCounting, kToggling, kOnce };
enum class Damage : uint8_t { kNone, kFrozen, kOneShort, kOneOver, kStopped };

// Times are in milliseconds, and serve as the positions in the log.
struct Model {
  Writes writes;
  Damage damage = Damage::kNone;
  int period = 4;  // Between two writes, on average.
  int lag = 0;
  bool has_versions = true;
  bool is_count = false;
  bool is_linked = true;
};

constexpr int kStart = 10'000;
constexpr int kSettle = 10'000;

class Replica {
 public:
  Replica(const Model& model, uint32_t seed) : model_(model), random_(seed) {
    for (int time = 0; time < kStart + 2 * kSettle; time += 1 + Below(2 * model.period))
      commits_.push_back(time);
    if (model.writes == Writes::kOnce) commits_ = {0, kStart - Below(model.lag + 1)};
  }

  int Below(int end) { return static_cast<int>(random_() % end); }

  // Now and then a commit shows on the source only after it has on the copy.
  Sight Source(int time) { return At(time - (Below(10) == 0 ? 2 : 0), 0); }

  Sight Copy(int time) const {
    if (model_.damage == Damage::kFrozen) return At(0, 0);
    const int drift = model_.damage == Damage::kOneShort  ? -1
                      : model_.damage == Damage::kOneOver ? 1
                                                          : 0;
    return At(Applied(time), drift);
  }

  int Applied(int time) const { return model_.damage == Damage::kStopped ? 0 : time - model_.lag; }

 private:
  Sight At(int time, int drift) const {
    const uint64_t writes = std::ranges::upper_bound(commits_, time) - commits_.begin();
    return {2 + (model_.writes == Writes::kToggling ? writes % 2 : writes + drift),
            model_.has_versions ? writes : 0};
  }

  const Model& model_;
  std::mt19937 random_;
  std::vector<int> commits_;
};

std::vector<input::Feed> FeedAt(int time, const char* name) {
  const input::LogPosition position = {{"", 0, static_cast<uint64_t>(time)}};
  return {{name, position, {}, position, 1000}};
}

// The verdicts of many runs in which the row differed at first.
std::map<Verdict, int> VerdictsOn(const Model& model) {
  std::map<Verdict, int> verdicts;
  for (uint32_t seed = 0; seed < 24; ++seed) {
    Replica replica(model, seed);
    Follower follower;
    const auto look = [&](int time) {
      const LiveClock::time_point now{std::chrono::milliseconds(time)};
      follower.SawCopy(FeedAt(replica.Applied(time), model.is_linked ? "log" : "another"), now);
      const uint32_t number = follower.SawSource(FeedAt(time + 1, "log"), now);
      const Sight copy = replica.Copy(time);
      const Sight source = replica.Source(time + 1);
      return Round{copy, source, copy.value == source.value, now, number, time >= kStart + kSettle};
    };
    Round round = look(kStart);
    if (round.agree) continue;
    RowWatch watch = RowWatch::Start(round.copy, round.source, model.is_count);
    std::vector<RowWatch::Value> history;
    Verdict verdict = Verdict::kOpen;
    for (int time = kStart + replica.Below(2000); verdict == Verdict::kOpen && !round.is_last;) {
      round = look(time += 2 + replica.Below(12));
      verdict = watch.Add(round, follower, history);
    }
    ++verdicts[verdict];
  }
  return verdicts;
}

// Calls check(model) for each kind of server, and of lag.
void ForEachSetting(Model model, auto check) {
  for (const int lag : {3, 2500}) {
    for (const bool has_versions : {true, false}) {
      for (const bool is_linked : {true, false}) {
        model.lag = lag;
        model.has_versions = has_versions;
        model.is_linked = is_linked;
        SCOPED_TRACE(::testing::Message()
                     << "period " << model.period << ", lag " << lag << ", versions "
                     << has_versions << ", linked " << is_linked);
        check(model, VerdictsOn(model));
      }
    }
  }
}

TEST(RowWatch, SettlesEachHealthyRow) {
  for (const Writes writes : {Writes::kCounting, Writes::kToggling, Writes::kOnce}) {
    int runs = 0;
    for (const int period : {1, 4, 50, 700}) {
      ForEachSetting({.writes = writes, .period = period},
                     [&](const Model&, std::map<Verdict, int> verdicts) {
                       runs += verdicts[Verdict::kSettled];
                       EXPECT_EQ(verdicts[Verdict::kDifferent], 0);
                       EXPECT_EQ(verdicts[Verdict::kOpen], 0);
                     });
    }
    EXPECT_GT(runs, 100);
  }
}

TEST(RowWatch, SettlesNoFrozenOrStoppedRow) {
  for (const Writes writes : {Writes::kCounting, Writes::kToggling}) {
    for (const Damage damage : {Damage::kFrozen, Damage::kStopped}) {
      for (const int period : {1, 4, 50, 700}) {
        ForEachSetting({.writes = writes, .damage = damage, .period = period},
                       [](const Model&, std::map<Verdict, int> verdicts) {
                         EXPECT_FALSE(verdicts.empty());
                         EXPECT_EQ(verdicts[Verdict::kSettled], 0);
                       });
      }
    }
  }
}

TEST(RowWatch, FindsALostWriteDifferentUnlessTheCopyHasStopped) {
  for (const Damage damage : {Damage::kFrozen, Damage::kStopped}) {
    ForEachSetting({.writes = Writes::kOnce, .damage = damage},
                   [](const Model& model, const std::map<Verdict, int>& verdicts) {
                     ASSERT_EQ(verdicts.size(), 1);
                     const bool has_stopped = model.damage == Damage::kStopped && model.is_linked;
                     EXPECT_EQ(verdicts.begin()->first,
                               has_stopped ? Verdict::kOpen : Verdict::kDifferent);
                   });
  }
}

// Such a copy takes all the values that the source had.
TEST(RowWatch, SettlesNoCountThatIsOffByOne) {
  for (const Damage damage : {Damage::kOneShort, Damage::kOneOver}) {
    for (const int period : {1, 4, 50}) {
      ForEachSetting(
          {.writes = Writes::kCounting, .damage = damage, .period = period, .is_count = true},
          [](const Model&, std::map<Verdict, int> verdicts) {
            EXPECT_FALSE(verdicts.empty());
            EXPECT_EQ(verdicts[Verdict::kSettled], 0);
          });
    }
  }
}

TEST(RowWatch, CallsNoHealthyCountDifferent) {
  for (const int period : {1, 4, 50, 700}) {
    ForEachSetting({.writes = Writes::kCounting, .period = period, .is_count = true},
                   [](const Model&, std::map<Verdict, int> verdicts) {
                     EXPECT_EQ(verdicts[Verdict::kDifferent], 0);
                   });
  }
}

TEST(RowWatch, SettlesARowThatCameAndWentOnlyOnceAnotherHasArrived) {
  Follower follower;
  RowWatch gone = RowWatch::Start({}, {1}, /*is_count=*/false);
  std::vector<RowWatch::Value> history;
  const auto round_at = [](uint32_t second, Sight sight) {
    return Round{sight,  sight, true, LiveClock::time_point(std::chrono::seconds(second)),
                 second, false};
  };
  for (uint32_t second = 1; second < 20; ++second)
    EXPECT_EQ(gone.Add(round_at(second, {}), follower, history), Verdict::kOpen);
  EXPECT_TRUE(gone.lacks_proof);

  std::vector<RowWatch::Value> own;
  EXPECT_EQ(RowWatch::Start({}, {2}, /*is_count=*/false).Add(round_at(20, {2}), follower, own),
            Verdict::kSettled);
  EXPECT_EQ(gone.Add(round_at(21, {}), follower, history), Verdict::kSettled);
}

TEST(Follower, TakesNoCopyThatIsAheadForAFollower) {
  Follower follower;
  follower.SawCopy(FeedAt(20, "log"), {});
  follower.SawSource(FeedAt(10, "log"), {});
  EXPECT_FALSE(follower.is_linked());
}

TEST(Follower, WaitsOnlyASecondForWhatIsNeverFlushed) {
  Follower follower;
  std::vector<input::Feed> source = FeedAt(20, "log");
  source[0].flushed[0].last = 10;
  for (const int time : {0, 900, 1100, 1200}) {
    const LiveClock::time_point now{std::chrono::milliseconds(time)};
    follower.SawCopy(FeedAt(10, "log"), now);
    follower.SawSource(source, now);
    EXPECT_EQ(follower.passed() != 0, time == 1200);
  }
}

}  // namespace
}  // namespace curvesum::verify
