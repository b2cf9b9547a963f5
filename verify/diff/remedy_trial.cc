#include "curvesum/verify/diff/remedy_trial.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/diff/plain_cells.h"

namespace curvesum::verify {
namespace {

// A Bloom filter of the differing rows, which as a rule errs for under one row in 50,000.
class DifferingRowFilter {
 public:
  DifferingRowFilter(uint64_t rows, size_t most_bytes)
      : bits_(std::min<uint64_t>(64 * rows + (1 << 20), uint64_t{8} * most_bytes)) {}

  void Add(const Fingerprint& row) {
    for (const uint64_t word : row.words) bits_[word % bits_.size()] = true;
  }
  bool MayHave(const Fingerprint& row) const {
    return std::ranges::all_of(row.words,
                               [&](uint64_t word) -> bool { return bits_[word % bits_.size()]; });
  }

 private:
  std::vector<bool> bits_;
};

enum class Effect : uint8_t { kHarmless, kBreaksItIfEqual, kFails };

// On one column, or else on all.
Effect EffectOn(std::string_view record, size_t side, RemedyRule& rule, std::optional<size_t> only,
                bool may_be_equal) {
  Effect effect = Effect::kHarmless;
  for (size_t skipped = 0; skipped < only.value_or(0); ++skipped) record::TakeField(record);
  for (size_t column = only.value_or(0); !record.empty() && column <= only.value_or(column);
       ++column) {
    const table::Cell cell = record::ValueIn(record::TakeField(record));
    const absl::StatusOr<table::Cell> own = rule.Apply(side, column, cell);
    if (!own.ok()) return Effect::kFails;
    if (may_be_equal && rule.Apply(1 - side, column, cell) != own)
      effect = Effect::kBreaksItIfEqual;
  }
  return effect;
}

class Trial {
 public:
  Trial(std::vector<std::vector<Remedy>> lists, const ComparedTable& table)
      : lists_(std::move(lists)), table_(table) {}

  absl::StatusOr<std::vector<std::optional<Remedy>>> Run() && {
    constexpr int kMostPasses = 3;
    std::vector<std::optional<Remedy>> safe(lists_.size());
    for (int pass = 0; pass < kMostPasses; ++pass) {
      for (std::vector<Remedy>& list : lists_) DropThoseThatMiss(list);
      if (std::ranges::all_of(lists_, &std::vector<Remedy>::empty)) break;
      objections_.assign(lists_.size(), std::nullopt);
      CURVESUM_ASSIGN_OR_RETURN(const bool read, ReadSides());
      if (!read) break;
      for (size_t i = 0; i < lists_.size(); ++i) {
        if (objections_[i]) {
          std::erase_if(lists_[i],
                        [&](const Remedy& remedy) { return IsRefuted(remedy, *objections_[i]); });
        } else if (!lists_[i].empty()) {
          safe[i] = std::exchange(lists_[i], {}).front();
        }
      }
    }
    return safe;
  }

 private:
  // A row that speaks against a list's first remedy, and so perhaps against others.
  struct Objection {
    size_t side;
    std::string record;
    bool is_equal;
  };

  // What a remedy does to its own column, or what several do to the whole table.
  struct Check {
    Remedy remedy;
    std::optional<size_t> column;
    std::vector<size_t> lists;
  };

  struct Worker {
    MultisetWorkspace workspace;
    std::list<std::pair<const Check*, RemedyRule>> rules = {};
    std::vector<std::string_view> doubtful = {};
    std::vector<Fingerprint> fingerprints = {};
  };

  bool has_equal_rows() const {
    const DiffResult::SideResult& left = table_.result.sides[0];
    return std::cmp_less(left.only, left.elements);
  }

  bool is_read(size_t side) const {
    return table_.sides.is_local(side) && table_.sides[side].all_rows != nullptr;
  }

  bool has_unexamined_rows(size_t side) const {
    return std::cmp_less(table_.result.pairs_examined, table_.result.sides[side].elements);
  }

  void DropThoseThatMiss(std::vector<Remedy>& list) const {
    const auto is_sound = [&](const Remedy& remedy) {
      for (const size_t side : {0, 1}) {
        // Rows that are not read may well have a NULL.
        const bool loses_nulls =
            !is_read(side) && has_unexamined_rows(side) &&
            !RemedyRule(remedy, table_.readings).Apply(side, remedy.column, std::nullopt).ok();
        if (loses_nulls || MissesItsCells(remedy, side, table_.sides[side], table_.readings[side]))
          return false;
      }
      return true;
    };
    list.erase(list.begin(), std::ranges::find_if(list, is_sound));
  }

  bool IsRefuted(const Remedy& remedy, const Objection& objection) const {
    RemedyRule rule(remedy, table_.readings);
    return EffectOn(objection.record, objection.side, rule, std::nullopt, objection.is_equal) !=
           Effect::kHarmless;
  }

  // Returns false if a side cannot be read again, which leaves the diff itself as it is.
  absl::StatusOr<bool> ReadSides() {
    if (!filter_ && has_equal_rows()) {
      const DifferingFingerprints& differences = table_.differences;
      filter_.emplace(differences.distinct[0] + differences.distinct[1],
                      table_.memory.pairing_bytes());
      CURVESUM_RETURN_IF_ERROR(differences.ForEach([&](const CountedFingerprint& row) {
        filter_->Add(row.fingerprint);
        return absl::OkStatus();
      }));
    }
    std::array<absl::Status, 2> statuses;
    CURVESUM_RETURN_IF_ERROR(table_.sides.ForBoth([&](size_t side) {
      statuses[side] = Read(side);
      return table_.sides.control.Check();
    }));
    return statuses[0].ok() && statuses[1].ok();
  }

  // For the first remedy of each list.
  std::vector<Check> ChecksOn(size_t side, bool for_equal_rows) const {
    std::vector<Check> checks;
    for (size_t i = 0; i < lists_.size(); ++i) {
      if (lists_[i].empty()) continue;
      Remedy remedy = lists_[i].front();
      if (const std::optional<Remedy> part = remedy.PartForTable()) {
        const auto known = std::ranges::find(checks, *part, &Check::remedy);
        (known != checks.end() ? *known : checks.emplace_back(Check{*part, std::nullopt, {}}))
            .lists.push_back(i);
      }
      // A zone fails on just the cells that are no timestamps, which is quicker to see.
      Remedy::ForSide& own = remedy.sides[side];
      if (!for_equal_rows && !std::exchange(own.zone, "").empty()) own.type = ValueType::kTimestamp;
      if (std::ranges::any_of(remedy.sides,
                              [](const auto& each) { return each.type || !each.zone.empty(); }))
        checks.push_back({remedy, remedy.column, {i}});
    }
    // If every differing row was examined, only an equal one can fail.
    const bool any_row =
        for_equal_rows || table_.result.pairs_examined < table_.result.sides[side].only;
    std::erase_if(checks, [&](const Check& check) {
      const RemedyRule rule(check.remedy, table_.readings);
      if (!for_equal_rows) return !any_row || !rule.may_fail(side);
      return check.remedy.sides[0] == check.remedy.sides[1] && !rule.may_fail(0) &&
             !rule.may_fail(1);
    });
    return checks;
  }

  absl::Status Read(size_t side) {
    if (!is_read(side) || !has_unexamined_rows(side)) return absl::OkStatus();
    // One side shows all the rows that are equal.
    const bool for_equal_rows = has_equal_rows() && (side == 0 || !is_read(0));
    const std::vector<Check> checks = ChecksOn(side, for_equal_rows);
    if (checks.empty()) return absl::OkStatus();
    std::list<Worker> workers;
    return table_.sides[side].all_rows->ReadAll([&] {
      Worker& worker = workers.emplace_back(Worker{MultisetWorkspace(table_.empty)});
      for (const Check& check : checks)
        worker.rules.emplace_back(&check, RemedyRule(check.remedy, table_.readings));
      return [&, &worker = worker](const input::Batch& batch) {
        worker.rules.remove_if([&](auto& entry) {
          auto& [check, rule] = entry;
          const std::optional<Objection> objection =
              FindObjection(batch, side, for_equal_rows, rule, check->column, worker);
          if (!objection) return false;
          const std::scoped_lock lock(mutex_);
          for (const size_t list : check->lists) objections_[list] = objection;
          return true;
        });
        return table_.sides.control.Check();
      };
    });
  }

  std::optional<Objection> FindObjection(const input::Batch& batch, size_t side,
                                         bool for_equal_rows, RemedyRule& rule,
                                         std::optional<size_t> column, Worker& worker) const {
    worker.doubtful.clear();
    for (const std::string_view record : batch.elements) {
      const Effect effect = EffectOn(record, side, rule, column, for_equal_rows);
      if (effect == Effect::kFails) return Objection{side, std::string(record), false};
      if (effect == Effect::kBreaksItIfEqual) worker.doubtful.push_back(record);
    }
    if (worker.doubtful.empty() || !filter_) return std::nullopt;
    worker.fingerprints.resize(worker.doubtful.size());
    worker.workspace.FindFingerprints(worker.doubtful, worker.fingerprints.data());
    for (size_t i = 0; i < worker.doubtful.size(); ++i) {
      if (!filter_->MayHave(worker.fingerprints[i]))
        return Objection{side, std::string(worker.doubtful[i]), true};
    }
    return std::nullopt;
  }

  std::vector<std::vector<Remedy>> lists_;
  const ComparedTable& table_;
  std::optional<DifferingRowFilter> filter_;
  std::mutex mutex_;  // Guards the objections.
  std::vector<std::optional<Objection>> objections_;
};

}  // namespace

absl::StatusOr<std::vector<std::optional<Remedy>>> SafeRemedies(
    std::vector<std::vector<Remedy>> lists, const ComparedTable& table) {
  return Trial(std::move(lists), table).Run();
}

}  // namespace curvesum::verify
