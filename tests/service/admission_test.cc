#include <atomic>
#include <functional>
#include <latch>
#include <list>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "curvesum/service/admission/memory_queue.h"
#include "curvesum/service/admission/rate_limiter.h"
#include "curvesum/service/admission/slot_pool.h"
#include "curvesum/service/admission/work_pool.h"
#include "gtest/gtest.h"

namespace curvesum::service {
namespace {

struct TestJob final : SlicedJob {
  explicit TestJob(size_t slices) : runs(slices) {}

  size_t Start() override { return runs.size(); }
  void RunSlice(size_t slice) override {
    ++runs[slice];
    on_slice(slice);
    ++done;
  }
  bool Cancelled() const override { return cancelled; }
  void End(bool all_slices_ran) override {
    complete = all_slices_ran;
    done_at_end = done;
    on_end();
    ended.count_down();
  }

  std::vector<int> runs;
  std::function<void(size_t)> on_slice = [](size_t) {};
  std::function<void()> on_end = [] {};
  std::atomic<size_t> done = 0;
  std::atomic<bool> cancelled = false;
  bool complete = false;
  size_t done_at_end = 0;
  std::latch ended{1};
};

TEST(WorkPool, RunsEverySliceOnceBeforeTheEnd) {
  std::list<TestJob> jobs;
  {
    WorkPool pool(4);
    for (size_t i = 0; i < 300; ++i) pool.Submit(jobs.emplace_back(i % 40));
  }
  for (const TestJob& job : jobs) {
    EXPECT_TRUE(job.complete);
    EXPECT_EQ(job.done_at_end, job.runs.size());
    EXPECT_EQ(job.runs, std::vector(job.runs.size(), 1));
  }
}

TEST(WorkPool, SpreadsOneJobOverEveryThread) {
  TestJob job(3);
  std::latch together(3);
  job.on_slice = [&](size_t) { together.arrive_and_wait(); };
  WorkPool pool(3);
  pool.Submit(job);
  job.ended.wait();
  EXPECT_TRUE(job.complete);
}

TEST(WorkPool, NeitherSmallNorLargeJobsStarve) {
  TestJob large(100);
  std::list<TestJob> small;
  std::vector<size_t> progress;
  WorkPool pool(1);
  large.on_slice = [&](size_t slice) {
    for (int i = 0; slice == 9 && i < 3; ++i) {
      small.emplace_back(1).on_end = [&] { progress.push_back(large.done); };
      pool.Submit(small.back());
    }
  };
  pool.Submit(large);
  large.ended.wait();
  EXPECT_EQ(progress, std::vector<size_t>({10, 11, 12}));
}

TEST(WorkPool, StartsNoSliceOfACancelledJob) {
  TestJob midway(100);
  midway.on_slice = [&](size_t slice) { midway.cancelled = slice == 4; };
  TestJob early(1);
  early.cancelled = true;
  {
    WorkPool pool(1);
    pool.Submit(midway);
    pool.Submit(early);
  }
  EXPECT_FALSE(midway.complete);
  EXPECT_EQ(midway.done_at_end, 5);
  EXPECT_FALSE(early.complete);
  EXPECT_EQ(early.done_at_end, 0);
}

TEST(SlotPool, KeepAnEighthForBriefCallersAndComeBack) {
  SlotPool slots({"--flag", "", 8});
  std::vector<SlotPool::Slot> taken(7);
  for (SlotPool::Slot& slot : taken) slot = slots.TakeForLong().value();
  EXPECT_FALSE(slots.wanted());
  EXPECT_EQ(slots.TakeForLong().status().message(),
            "the server is at its limit of 8 (--flag); retry later");
  taken.push_back(slots.Take().value());
  EXPECT_EQ(FlagOf(slots.Take().status()), "--flag");
  taken.clear();
  EXPECT_EQ(slots.used(), 0);
}

TEST(RateLimiter, RefillsEachClientsAllowanceEvenly) {
  using std::chrono::seconds;
  RateLimiter limiter({"--flag", "", 60});
  const auto start = RateLimiter::Clock::now();
  EXPECT_TRUE(limiter.Take("a", 50, start).ok());
  EXPECT_TRUE(limiter.Take("a", 11, start).message().ends_with("retry later"));
  EXPECT_TRUE(limiter.Take("b", 60, start).ok());
  EXPECT_TRUE(limiter.Take("a", 15, start + seconds(5)).ok());
  EXPECT_FALSE(limiter.Take("a", 60, start + seconds(64)).ok());
  EXPECT_TRUE(limiter.Take("a", 60, start + seconds(999)).ok());
  EXPECT_FALSE(limiter.Take("a", 1, start + seconds(999)).ok());
  EXPECT_EQ(limiter.Take("c", 61, start).message(), "points: 61 is over the limit of 60 (--flag)");
}

TEST(MemoryQueue, ServesTheOwnerThatHoldsLeastAndLetsNoClaimJumpIt) {
  MemoryQueue queue(10);
  std::string order;
  std::list<MemoryQueue::Claim> claims;
  for (const auto& [name, bytes] :
       {std::pair{"a1", 5}, {"a2", 5}, {"a3", 4}, {"b1", 30}, {"c1", 1}})
    claims.emplace_back(queue, std::string(name, 1), bytes, [&order, name] { order += name; });
  claims.pop_front();
  EXPECT_EQ(order, "");
  claims.erase(std::next(claims.begin()));  // a3 gives up.
  claims.pop_front();
  EXPECT_EQ(order, "b1");
  claims.pop_front();
  EXPECT_EQ(order, "b1c1");
  EXPECT_EQ(queue.used(), 1);
}

TEST(MemoryQueue, IsNeverOverdrawnAndLosesNoGrant) {
  MemoryQueue queue(10);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (uint64_t i = 0; i < 2000; ++i) {
        std::latch granted(1);
        const MemoryQueue::Claim claim(queue, std::to_string(i % 3), 1 + i % 9,
                                       [&] { granted.count_down(); });
        if (!claim.granted()) granted.wait();
        ASSERT_LE(queue.used(), 10);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(queue.used(), 0);
}

}  // namespace
}  // namespace curvesum::service
