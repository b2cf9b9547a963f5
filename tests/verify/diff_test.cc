#include "curvesum/verify/diff/diff.h"

#include <sys/socket.h>
#include <sys/types.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/status.h"
#include "curvesum/tests/verify/diff_support.h"
#include "curvesum/verify/sides/remote/client.h"
#include "curvesum/verify/sides/remote/messages.h"
#include "curvesum/verify/sides/remote/server.h"
#include "curvesum/verify/sides/remote/shards.h"
#include "gmock/gmock.h"

namespace curvesum::testing {
namespace {

using verify::DiffResult;
using Counter = std::map<std::string, int64_t>;

class SocketLink final : public verify::Link {
 public:
  explicit SocketLink(int socket) : socket_(socket) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    return std::max<ssize_t>(ReadSome(socket_.number(), out), 0);
  }
  absl::Status Write(std::string_view bytes) override {
    const bool sent =
        send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
    return sent ? absl::OkStatus() : WhyGone(true);
  }
  absl::Status WhyGone(bool /*greeted*/) override { return absl::UnavailableError("gone"); }

 private:
  Descriptor socket_;
};

struct Counting final : verify::DiffListener {
  absl::Status Begin(const DiffResult& /*result*/) override { return absl::OkStatus(); }
  absl::Status End() override { return absl::OkStatus(); }
  absl::Status Show(const verify::Change& change) override {
    for (const size_t side : {0, 1}) {
      if (change[side] == nullptr) continue;
      const auto count = static_cast<int64_t>(change[side]->count);
      EXPECT_TRUE(shown.emplace(change[side]->element.value(), side == 0 ? count : -count).second);
      lines[side].insert(change[side]->occurrences.origins[0]);
    }
    return absl::OkStatus();
  }

  Counter shown;
  std::array<std::set<uint64_t>, 2> lines;
};

Rows Numbered(uint64_t start, uint64_t stop, uint64_t b = 0) {
  Rows rows;
  for (uint64_t a = start; a < stop; ++a) rows.emplace_back(Row(a, b), 1);
  return rows;
}

Rows operator+(Rows rows, const Rows& more) {
  rows.insert(rows.end(), more.begin(), more.end());
  return rows;
}

Counter Subtracted(const Rows& left, const Rows& right) {
  Counter counter;
  for (const auto& [row, copies] : left) counter[row] += static_cast<int64_t>(copies);
  for (const auto& [row, copies] : right) counter[row] -= static_cast<int64_t>(copies);
  std::erase_if(counter, [](const auto& entry) { return entry.second == 0; });
  return counter;
}

enum class Where : uint8_t { kLocal, kRemote, kShards };

// The parameter is where the right side is. The memory is the least, so that small inputs take the
// paths of large ones.
class DiffTest : public ::testing::TestWithParam<Where> {
 protected:
  absl::StatusOr<DiffResult> Run(const Rows& left, const std::vector<Rows>& right,
                                 Counting& listener, std::optional<uint64_t> limit = {}) {
    const verify::DiffOptions options = {
        .limit = limit, .memory = {verify::kLeastMemory}, .threads = 3};
    Control control;
    std::jthread server;
    std::array<verify::Operand, 2> sides = {
        {{"left", {}, SideOf({left})}, {"right", {}, SideOf(right)}}};
    if (GetParam() == Where::kShards) sides[1].side = Sharded(right, control);
    if (GetParam() == Where::kRemote) {
      std::array<int, 2> ends = {};
      EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
      server = std::jthread([&right, end = ends[1]] {
        SocketLink link(end);
        Control own;
        Serve(
            link,
            [&](const std::string&, const input::Flags&, verify::MemoryLimits) {
              return SideOf(right);
            },
            own)
            .IgnoreError();
      });
      sides[1].side =
          verify::OpenRemoteSide(std::make_unique<SocketLink>(ends[0]), "", {}, options.memory)
              .value();
    }
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<DiffResult> results,
                              DiffOf(std::move(sides), options, control, listener));
    return results.front();
  }

  DiffResult Check(const Rows& left, const Rows& right) {
    Counting listener;
    DiffResult result = Run(left, {right}, listener).value();
    const Counter expected = Subtracted(left, right);
    EXPECT_TRUE(listener.shown == expected)
        << listener.shown.size() << " rows, not " << expected.size();
    std::array<uint64_t, 2> only = {};
    for (const auto& [row, count] : expected) only[count > 0 ? 0 : 1] += std::abs(count);
    EXPECT_EQ(result.sides[0].only, only[0]);
    EXPECT_EQ(result.sides[1].only, only[1]);
    EXPECT_EQ(result.same(), expected.empty());
    EXPECT_TRUE(result.complete());
    return result;
  }

 private:
  static verify::Side Sharded(const std::vector<Rows>& readings, Control& control) {
    auto run = [&readings, &control, done = size_t{0}](const std::string& request,
                                                       const auto& take) mutable {
      const Rows& rows = readings[std::min(done++, readings.size() - 1)];
      const auto middle = rows.begin() + std::ssize(rows) / 2;
      for (const Rows& shard : {Rows(rows.begin(), middle), Rows(middle, rows.end())}) {
        CURVESUM_RETURN_IF_ERROR(
            take(verify::AnswerForShard(SourceOf({shard}), request, control).value()));
      }
      return absl::OkStatus();
    };
    return verify::SideOfShards(DatasetOf({{}}), run);
  }
};
INSTANTIATE_TEST_SUITE_P(, DiffTest,
                         ::testing::Values(Where::kLocal, Where::kRemote, Where::kShards));

// The largest table has 2,048 cells here, so these need one, two, four and many partitions.
TEST_P(DiffTest, DifferencesOfEverySize) {
  const Rows common = Numbered(100'000, 101'000);
  for (const uint64_t changed : {0, 1, 45, 700, 790, 1200, 2300, 7000}) {
    EXPECT_EQ(Check(Numbered(0, changed) + common, common + Numbered(0, changed, 1)).changed,
              changed);
  }
}

TEST_P(DiffTest, OneSideEmpty) {
  Check({}, {});
  Check(Numbered(0, 6000), {});
  Check({}, Numbered(0, 1));
}

TEST_P(DiffTest, EditsThatSimplerChecksumsMiss) {
  EXPECT_EQ(Check({{Row(1, 5), 1}, {Row(2, 6), 1}}, {{Row(1, 6), 1}, {Row(2, 5), 1}}).changed, 2);
  EXPECT_EQ(Check({{Row(1, 5), 1}, {Row(2, 5), 1}}, {{Row(1, 6), 1}, {Row(2, 6), 1}}).changed, 2);
  Check({{Row(1, 1), 3}, {Row(2, 2), 1}}, {{Row(1, 1), 1}, {Row(2, 2), 3}});
  Check({{Row(1, 1), 2}}, {{Row(2, 2), 2}});
}

TEST_P(DiffTest, RandomMultisets) {
  std::mt19937_64 random(13);
  for (int trial = 0; trial < 30; ++trial) {
    std::array<Rows, 2> sides;
    const uint64_t values = uint64_t{2} << random() % 6;
    for (Rows& rows : sides) {
      for (uint64_t i = random() % (values * values); i > 0; --i) {
        const uint64_t a = random() % values;
        const uint64_t b = random() % values;
        rows.emplace_back(Row(a, b), random() % 50 == 0 ? 200 : 1);
      }
    }
    Check(sides[0], sides[1]);
  }
}

TEST_P(DiffTest, ALimitKeepsTheCountsAndShowsTruePairs) {
  const Rows left = Numbered(0, 9000);
  const Rows right = Numbered(0, 8000, 1) + Numbered(8000, 9000);
  Counting listener;
  const DiffResult result = Run(left, {right}, listener, 5).value();
  EXPECT_EQ(result.sides[1].only, 8000);
  EXPECT_FALSE(result.complete());
  EXPECT_EQ(listener.shown.size(), 10);
  EXPECT_TRUE(std::ranges::includes(Subtracted(left, right), listener.shown));
  if (GetParam() != Where::kShards) {
    EXPECT_EQ(listener.lines[0], listener.lines[1]);
  }
}

TEST_P(DiffTest, ASourceThatChangesIsAnError) {
  for (const uint64_t changed : {1, 1200, 7000}) {
    const Rows right = Numbered(0, changed, 1);
    Counting listener;
    // The row that changes is not one of those that differ.
    const auto result =
        Run(Numbered(0, changed + 1),
            {right + Numbered(changed, changed + 1), right + Numbered(0, 1, 2)}, listener);
    EXPECT_THAT(result.status().message(),
                ::testing::StartsWith("right: it changed while it was read"));
    EXPECT_TRUE(listener.shown.empty());
  }
}

using RepeatTest = DiffTest;
INSTANTIATE_TEST_SUITE_P(, RepeatTest, ::testing::Values(Where::kLocal));

TEST_P(RepeatTest, ARowRepeatedFourMillionTimes) {
  Check(Numbered(0, 50) + Rows{{Row(0, 0), 1 << 22}}, Numbered(0, 60));
}

TEST(Link, RefusesAListThatWouldTakeFarMoreMemoryThanItsMessage) {
  const auto decode = [](size_t count) {
    verify::ScanResult scan;
    scan.warnings.resize(count);
    return verify::Decode<verify::Reply>(verify::Encode(verify::Reply(scan))).status();
  };
  EXPECT_EQ(decode(1 << 18), absl::OkStatus());
  EXPECT_EQ(decode((1 << 18) + 1), verify::MalformedMessage());
}

}  // namespace
}  // namespace curvesum::testing
