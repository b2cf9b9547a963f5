#include "curvesum/verify/live/recheck.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/input/source.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/diff/row_store.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/live/candidate.h"
#include "curvesum/verify/live/follower.h"
#include "curvesum/verify/live/row_watch.h"
#include "curvesum/verify/sides/lookup.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;
using Step = LiveTable::Step;
using Verdict = RowWatch::Verdict;

constexpr size_t kSource = 0;
constexpr size_t kCopy = 1;

constexpr std::string_view kNoArrival =
    "the source changed its rows, and none was seen to reach the copy";

Sight SightOf(std::span<const FoundRow> rows) {
  Sight sight;
  for (const FoundRow& row : rows) {
    sight.value += (std::hash<std::string>()(row.element) | 1) * row.copies;
    sight.version += row.version;
  }
  return sight;
}

// Takes the rows of key number `key` off the front.
std::span<FoundRow> TakeRowsOf(size_t key, std::span<FoundRow>& rows) {
  const size_t count =
      std::ranges::find_if(rows, [&](const FoundRow& row) { return row.key != key; }) -
      rows.begin();
  return std::exchange(rows, rows.subspan(count)).first(count);
}

const FoundRow* RowLike(std::span<const FoundRow> sorted, std::string_view element) {
  const auto found = std::ranges::lower_bound(
      sorted, element, {}, [](const FoundRow& row) { return std::string_view(row.element); });
  return found != sorted.end() && found->element == element ? &*found : nullptr;
}

class Rechecker {
 public:
  Rechecker(const SidePair& sides, Follower& follower, const MultisetSum& like,
            const RecheckOptions& options)
      : sides_(sides), follower_(follower), options_(options), workspace_(like), key_(options.key) {
    if (key_.empty()) {
      key_.resize(options.columns);
      std::iota(key_.begin(), key_.end(), 0);
    }
    std::ranges::sort(key_);
  }

  // In the snapshots of the scan.
  absl::Status Start(const std::array<RowStore, 2>& rows) {
    const uint64_t cost = 8 * (rows[0].element_bytes() + rows[1].element_bytes()) +
                          1024 * (rows[0].rows() + rows[1].rows());
    const size_t buckets =
        std::min<uint64_t>(1 + cost / batch_bytes(), options_.memory.list_bytes() / 1024);
    std::array grouped = {RowStore(buckets, options_.memory.list_bytes() / 2),
                          RowStore(buckets, options_.memory.list_bytes() / 2)};
    for (const size_t side : {0, 1}) {
      CURVESUM_RETURN_IF_ERROR(rows[side].ForEach(0, [&](const DifferingRow& row) {
        return grouped[side].Append(std::hash<std::string>()(KeyOf(*row.element)) % buckets, row);
      }));
    }
    // A bucket is taken in several slices if there are too few for the memory.
    const uint64_t slices = 1 + cost / buckets / batch_bytes();
    for (uint64_t slice = 0; slice < buckets * slices; ++slice) {
      std::map<std::string, std::array<std::vector<FoundRow>, 2>> known;
      for (const size_t side : {0, 1}) {
        CURVESUM_RETURN_IF_ERROR(
            grouped[side].ForEach(slice % buckets, [&](const DifferingRow& row) {
              std::string key = KeyOf(*row.element);
              if (std::hash<std::string>()(key) % (buckets * slices) == slice)
                known[std::move(key)][side].push_back(
                    {.element = std::string(*row.element), .copies = row.occurrences.copies});
              return absl::OkStatus();
            }));
      }
      std::vector<Candidate> batch;
      for (auto& [key, of_key] : known) batch.push_back({.key = key, .rows = std::move(of_key)});
      known.clear();
      CURVESUM_RETURN_IF_ERROR(StartBatch(batch));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Rechecked> Run() && {
    const LiveClock::time_point start = LiveClock::now();
    const bool stalled = follower_.is_linked() && options_.stalled_at == follower_.position();
    bool said = false;
    for (bool is_last = false; !is_last && open_count_ != 0;) {
      const LiveClock::time_point now = LiveClock::now();
      const bool is_over =
          now - start >=
          (stalled && options_.stalled_at == follower_.position() ? seconds(1) : options_.settle);
      is_last = is_over && rounds_ >= 2;
      if (now - start > seconds(2) && !is_over && !std::exchange(said, true)) {
        sides_.control.Say(
            absl::StrCat("waiting up to ", options_.settle.count() - 2, " s more for ", open_count_,
                         open_count_ == 1 ? " row" : " rows", options_.subject, " to settle"));
      }
      CURVESUM_RETURN_IF_ERROR(DoRound(is_last));
      if (NeedsAnotherScan(now - start)) return absl::AbortedError(kNoArrival);
      // The servers rest for as long as they have worked, once the rows that were only in flight
      // are gone.
      const LiveClock::duration pause = std::max<LiveClock::duration>(
          milliseconds(any_lively_ ? 2 : 20),
          rounds_ < 4 ? LiveClock::duration() : LiveClock::now() - now);
      if (open_count_ != 0 && !is_last)
        CURVESUM_RETURN_IF_ERROR(sides_.control.Sleep(
            std::min<LiveClock::duration>(pause, start + options_.settle - LiveClock::now())));
    }
    CURVESUM_RETURN_IF_ERROR(
        ForEachOpen(open_, [&](const Candidate& each) { return List(each, /*undecided=*/true); }));
    if (result_.outcome.undecided != 0) result_.outcome.cause = Cause(start);
    if (!follower_.is_linked() && result_.outcome.undecided + result_.outcome.different != 0)
      result_.outcome.waited_seconds = options_.settle.count();
    return std::move(result_);
  }

 private:
  size_t batch_bytes() const { return options_.memory.total / 4; }
  BucketStore NewList() const { return {1, options_.memory.list_bytes()}; }

  // If the rows agree only since the source has changed them, the tables may well be equal by now.
  bool NeedsAnotherScan(LiveClock::duration waited) const {
    return unproven_count_ != 0 && unproven_count_ == open_count_ && !follower_.is_shown() &&
           result_.outcome.different == 0 && options_.tries <= 2 &&
           waited * (options_.tries == 1 ? 16 : 4) >= options_.settle;
  }

  std::string KeyOf(std::string_view record) const {
    std::string key;
    AppendKey(record, key_, key);
    return key;
  }

  static absl::Status ForEachOpen(const BucketStore& list,
                                  const std::function<absl::Status(Candidate)>& visit) {
    return list.Read(0, [&](std::string_view entries) {
      while (!entries.empty()) CURVESUM_RETURN_IF_ERROR(visit(Candidate::Take(entries)));
      return absl::OkStatus();
    });
  }

  absl::StatusOr<Look> LookAt(size_t side, std::span<const Candidate> batch, bool fresh) const {
    KeyQuery query = {key_, {}, side == kCopy, fresh, by_scan_[side]};
    for (const Candidate& each : batch) query.keys.push_back(each.key);
    return sides_[side].live->LookUp(query);
  }

  // A server that does not find by its key a row that it has would make it seem deleted.
  absl::Status StartBatch(std::vector<Candidate>& batch) {
    std::array<Look, 2> looks;
    CURVESUM_RETURN_IF_ERROR(sides_.ForBoth([&](size_t side) {
      while (true) {
        CURVESUM_ASSIGN_OR_RETURN(looks[side], LookAt(side, batch, /*fresh=*/false));
        std::span<FoundRow> rest = looks[side].rows;
        bool has_all = true;
        for (size_t i = 0; i < batch.size(); ++i) {
          const std::span<FoundRow> rows = TakeRowsOf(i, rest);
          has_all &= std::ranges::all_of(batch[i].rows[side], [&](const FoundRow& known) {
            const FoundRow* const found = RowLike(rows, known.element);
            return found != nullptr && found->copies == known.copies;
          });
        }
        if (has_all) return absl::OkStatus();
        if (std::exchange(by_scan_[side], true)) return input::ChangedBetweenReadings();
      }
    }));
    std::array<std::span<FoundRow>, 2> rest = {looks[0].rows, looks[1].rows};
    for (size_t i = 0; i < batch.size(); ++i) {
      const std::array rows = {TakeRowsOf(i, rest[0]), TakeRowsOf(i, rest[1])};
      batch[i].watch =
          RowWatch::Start(SightOf(rows[kCopy]), SightOf(rows[kSource]), options_.key.empty());
      Keep(rows, batch[i]);
      CURVESUM_RETURN_IF_ERROR(StayOpen(batch[i]));
    }
    return absl::OkStatus();
  }

  static void Keep(std::array<std::span<FoundRow>, 2> rows, Candidate& candidate) {
    for (const size_t side : {0, 1})
      candidate.rows[side].assign(std::make_move_iterator(rows[side].begin()),
                                  std::make_move_iterator(rows[side].end()));
  }

  absl::Status StayOpen(const Candidate& candidate) {
    ++open_count_;
    unproven_count_ += candidate.watch.lacks_proof ? 1 : 0;
    return candidate.AppendTo(open_);
  }

  absl::Status DoRound(bool is_last) {
    const LiveClock::time_point start = LiveClock::now();
    const BucketStore before = std::exchange(open_, NewList());
    const uint64_t count = std::exchange(open_count_, 0);
    unproven_count_ = 0;
    const LiveClock::duration rest =
        std::max<LiveClock::duration>(milliseconds(50), 8 * whole_round_);
    std::vector<Candidate> batch;
    size_t bytes = 0;
    uint64_t looked_at = 0;
    any_lively_ = false;
    CURVESUM_RETURN_IF_ERROR(ForEachOpen(before, [&](Candidate each) {
      if (!is_last && each.watch.is_waiting(follower_) && start - each.watch.looked_at < rest)
        return StayOpen(each);
      ++looked_at;
      bytes += batch.emplace_back(std::move(each)).cost();
      if (bytes < batch_bytes()) return absl::OkStatus();
      bytes = 0;
      return Observe(std::exchange(batch, {}), is_last);
    }));
    // With no rows to read, a look still tells how far the copy has come.
    if (!batch.empty() || (looked_at == 0 && follower_.is_linked()))
      CURVESUM_RETURN_IF_ERROR(Observe(std::move(batch), is_last));
    if (looked_at == count) whole_round_ = (LiveClock::now() - start) / count * open_count_;
    ++rounds_;
    return absl::OkStatus();
  }

  absl::Status Observe(std::vector<Candidate> batch, bool is_last) {
    std::array<Look, 2> looks;
    for (const size_t side : {kCopy, kSource}) {
      absl::StatusOr<Look> look = LookAt(side, batch, /*fresh=*/true);
      CURVESUM_RETURN_IF_ERROR(At(sides_.names[side], look.status()));
      looks[side] = *std::move(look);
    }
    const LiveClock::time_point now = LiveClock::now();
    follower_.SawCopy(looks[kCopy].feeds, now);
    const uint32_t look = follower_.SawSource(looks[kSource].feeds, now);

    std::array<std::span<FoundRow>, 2> rest = {looks[0].rows, looks[1].rows};
    for (size_t i = 0; i < batch.size(); ++i) {
      Candidate& candidate = batch[i];
      const std::array rows = {TakeRowsOf(i, rest[0]), TakeRowsOf(i, rest[1])};
      const Round round = {SightOf(rows[kCopy]),
                           SightOf(rows[kSource]),
                           Agree(rows[0], rows[1]),
                           now,
                           look,
                           is_last};
      if (!round.agree) Keep(rows, candidate);
      const Verdict verdict = candidate.watch.Add(round, follower_, candidate.history);
      if (verdict == Verdict::kSettled) {
        ++result_.outcome.settled;
        continue;
      }
      any_lively_ |= candidate.watch.source_changes != 0 &&
                     now - candidate.watch.source_since < RowWatch::kStill;
      CURVESUM_RETURN_IF_ERROR(verdict == Verdict::kOpen ? StayOpen(candidate)
                                                         : List(candidate, /*undecided=*/false));
    }
    return absl::OkStatus();
  }

  // Whether what is left of each side, once equal rows have cancelled, pairs within the tolerances.
  bool Agree(std::span<const FoundRow> left, std::span<const FoundRow> right) const {
    std::vector<std::pair<std::string_view, uint64_t>> unpaired;
    for (const FoundRow& row : right) unpaired.emplace_back(row.element, Surplus(row, left));
    for (const FoundRow& row : left) {
      uint64_t surplus = Surplus(row, right);
      for (auto other = unpaired.begin();
           surplus != 0 && options_.are_close && other != unpaired.end(); ++other) {
        if (other->second == 0 || !options_.are_close(row.element, other->first)) continue;
        const uint64_t pairs = std::min(surplus, other->second);
        surplus -= pairs;
        other->second -= pairs;
      }
      if (surplus != 0) return false;
    }
    return std::ranges::all_of(unpaired, [](const auto& each) { return each.second == 0; });
  }

  static uint64_t Surplus(const FoundRow& row, std::span<const FoundRow> others) {
    const FoundRow* const twin = RowLike(others, row.element);
    return row.copies - std::min(row.copies, twin != nullptr ? twin->copies : 0);
  }

  absl::Status List(const Candidate& candidate, bool undecided) {
    ++(undecided ? result_.outcome.undecided : result_.outcome.different);
    for (const size_t side : {0, 1}) {
      for (const FoundRow& found : candidate.rows[side]) {
        const std::string_view element = found.element;
        DifferingRow row = {{},        Surplus(found, candidate.rows[1 - side]),
                            element,   {found.copies, {}, found.alike},
                            undecided, found.exact};
        if (row.count == 0) continue;
        if (const FoundRow* const twin = RowLike(candidate.rows[1 - side], element)) {
          row.twin = twin->exact;
          row.twins = twin->alike;
        }
        workspace_.FindFingerprints({&element, 1}, &row.fingerprint);
        result_.copies[side] += row.count;
        CURVESUM_RETURN_IF_ERROR(result_.rows[side].Append(0, row));
      }
    }
    return absl::OkStatus();
  }

  std::string Cause(LiveClock::time_point start) const {
    const LiveClock::time_point now = LiveClock::now();
    const auto in_seconds = [](LiveClock::duration time) {
      return std::chrono::round<seconds>(time).count();
    };
    const LiveClock::duration long_time = (now - start) / 2;
    const LiveClock::duration lag = now - follower_.behind_since().value_or(now);
    if (lag > long_time && now - follower_.moved_at() > long_time) {
      options_.stalled_at = follower_.position();
      return absl::StrCat(
          "the copy is not advancing: its position in the source's log has not moved for ",
          in_seconds(now - follower_.moved_at()), " s");
    }
    if (lag > long_time)
      return absl::StrCat("the copy is at least ", in_seconds(lag), " s behind; raise --settle");
    if (unproven_count_ != 0)
      return absl::StrCat("the copy is not advancing, or follows another source: ", kNoArrival);
    const std::string_view start_of_it = "the source kept changing them";
    if (options_.key.empty())
      return absl::StrCat(
          start_of_it,
          ", and in a table with no key a count can be judged only while it holds still");
    if (follower_.of_statements()) {
      return absl::StrCat(start_of_it,
                          " and logs statements, so a copy that is off would take the same values; "
                          "set its binlog_format to ROW");
    }
    return absl::StrCat(start_of_it, ", and the copy was not seen to take two of their values");
  }

  const SidePair& sides_;
  Follower& follower_;
  const RecheckOptions& options_;
  MultisetWorkspace workspace_;
  std::vector<size_t> key_;
  std::array<bool, 2> by_scan_ = {};
  BucketStore open_ = NewList();
  uint64_t open_count_ = 0;
  uint64_t unproven_count_ = 0;  // Among those.
  uint64_t rounds_ = 0;
  LiveClock::duration whole_round_ = {};  // How long it takes to look at all that are open.
  bool any_lively_ = false;
  Rechecked result_ = {
      {RowStore(1, options_.memory.list_bytes()), RowStore(1, options_.memory.list_bytes())}};
};

}  // namespace

absl::Status LiveSnapshots::Begin() {
  for (const size_t side : {kCopy, kSource}) {
    begun_[side] = true;
    const absl::StatusOr<Look> look =
        sides_[side].live->Take(side == kCopy ? Step::kBeginAsCopy : Step::kBeginAsSource);
    CURVESUM_RETURN_IF_ERROR(At(sides_.names[side], look.status()));
    if (side == kCopy) follower_.SawCopy(look->feeds, LiveClock::now());
    if (side == kSource) follower_.SawSource(look->feeds, LiveClock::now());
  }
  return absl::OkStatus();
}

void LiveSnapshots::End() {
  for (const size_t side : {0, 1}) {
    if (std::exchange(begun_[side], false)) sides_[side].live->Take(Step::kEnd).IgnoreError();
  }
}

absl::StatusOr<Rechecked> Recheck(const SidePair& sides, LiveSnapshots& snapshots,
                                  std::array<RowStore, 2> rows, const MultisetSum& like,
                                  const RecheckOptions& options) {
  Rechecker rechecker(sides, snapshots.follower(), like, options);
  CURVESUM_RETURN_IF_ERROR(rechecker.Start(std::exchange(rows, {RowStore(1, 0), RowStore(1, 0)})));
  snapshots.End();
  return std::move(rechecker).Run();
}

}  // namespace curvesum::verify
