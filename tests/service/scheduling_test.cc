#include <atomic>
#include <functional>
#include <latch>
#include <list>
#include <thread>
#include <vector>

#include "curvesum/service/budget.h"
#include "curvesum/service/work_pool.h"
#include "gtest/gtest.h"

namespace curvesum::service {
namespace {

struct TestJob final : Job {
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

TEST(Budget, IsNeverOverdrawnAndComesBack) {
  Budget budget({"--flag", "", 10});
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (uint64_t i = 0; i < 5000; ++i) {
          Budget::Share share(budget);
          share.RaiseTo(i % 5).IgnoreError();
          share.RaiseTo(i % 9).IgnoreError();
          ASSERT_LE(budget.used(), 10);
        }
      });
    }
  }
  Budget::Share all(budget);
  EXPECT_TRUE(all.RaiseTo(10).ok());
  EXPECT_EQ(Budget::Share(budget).RaiseTo(1).message(),
            "the server is at its limit of 10 (--flag); retry later");
}

}  // namespace
}  // namespace curvesum::service
