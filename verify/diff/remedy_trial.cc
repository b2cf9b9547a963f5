#include "curvesum/verify/diff/remedy_trial.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/input/dataset.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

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

Effect EffectOn(std::string_view record, size_t side, RemedyRule& rule, bool may_be_equal) {
  Effect effect = Effect::kHarmless;
  size_t next = 0;
  for (const size_t column : rule.columns()) {
    for (; next < column; ++next) record::TakeField(record);
    ++next;
    const table::Cell cell = record::ValueIn(record::TakeField(record));
    const absl::StatusOr<table::Cell> own = rule.Apply(side, column, cell);
    if (!own.ok()) return Effect::kFails;
    if (may_be_equal && rule.Apply(1 - side, column, cell) != own)
      effect = Effect::kBreaksItIfEqual;
  }
  return effect;
}

// The text of a file, as it is before types and zones spell it anew.
class PlainColumn {
 public:
  PlainColumn(const ComparedTable& table, size_t side, size_t column)
      : table_(table), side_(side), column_(table.readings[side].columns[column].source) {}

  // Whether `wanted` holds for one of the first cells, with these texts for NULL. It is false if
  // the side is no file of text that can be opened again.
  bool Has(const std::vector<std::string>& null,
           const std::function<bool(std::string_view)>& wanted) const {
    constexpr uint64_t kMostRows = 100'000;
    input::InputOptions options = table_.readings[side_].options;
    if (!table_.sides.is_local(side_) || options.format > input::Format::kJsonLines) return false;
    const std::string path = table_.sides[side_].dataset->name();
    std::error_code error;
    if (path == "-" || !(std::filesystem::is_regular_file(path, error) ||
                         std::filesystem::is_directory(path, error)))
      return false;
    options.choice = {.columns = {column_.own_name}};
    if (!null.empty()) options.null = null;
    const auto dataset = input::Dataset::AtPath(path, {});
    if (!dataset.ok()) return false;
    const auto source = (*dataset)->Open(options, 1);
    if (!source.ok()) return false;
    bool found = false;
    uint64_t rows = 0;
    const auto look = [&](const input::Batch& batch) {
      for (const std::string_view record : batch.elements) {
        const table::Cell cell = record::ValueIn(record);
        found |= cell && wanted(*cell);
      }
      rows += batch.elements.size();
      return found || rows >= kMostRows ? absl::CancelledError() : absl::OkStatus();
    };
    (*source)->Read({}, [&] { return look; }).IgnoreError();
    return found;
  }

 private:
  const ComparedTable& table_;
  size_t side_;
  const input::SourceColumn& column_;
};

// A spelling does not show that a timestamp had an offset, which a zone leaves alone, or that a
// text stood in quotes, which --null does.
bool MissesItsCells(const Remedy& remedy, size_t side, const ComparedTable& table) {
  const Remedy::ForSide& own = remedy.sides[side];
  const SideReading& reading = table.readings[side];
  const PlainColumn plain(table, side, remedy.column);
  if (!own.zone.empty() && reading.columns[remedy.column].is_respelled() &&
      plain.Has({}, [](std::string_view cell) {
        const auto time = record::ReadTimestamp(record::WithoutSpacesAround(cell));
        return time && time->has_offset;
      }))
    return true;
  return !own.null.empty() && plain.Has(own.null, [&](std::string_view cell) {
    return !cell.empty() && std::ranges::count(own.null, cell) != 0;
  });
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

  struct Worker {
    MultisetWorkspace workspace;
    std::list<std::pair<size_t, RemedyRule>> rules = {};  // Each after the number of its list.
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
        if (loses_nulls || MissesItsCells(remedy, side, table_)) return false;
      }
      return true;
    };
    list.erase(list.begin(), std::ranges::find_if(list, is_sound));
  }

  bool IsRefuted(const Remedy& remedy, const Objection& objection) const {
    RemedyRule rule(remedy, table_.readings);
    return EffectOn(objection.record, objection.side, rule, objection.is_equal) !=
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

  absl::Status Read(size_t side) {
    if (!is_read(side) || !has_unexamined_rows(side)) return absl::OkStatus();
    // One side shows all the rows that are equal.
    const bool for_equal_rows = has_equal_rows() && (side == 0 || !is_read(0));
    std::vector<size_t> tried;
    for (size_t i = 0; i < lists_.size(); ++i) {
      if (lists_[i].empty()) continue;
      // If every differing row was examined, only an equal one can fail.
      if (for_equal_rows || (RemedyRule(lists_[i].front(), table_.readings).may_fail(side) &&
                             table_.result.pairs_examined < table_.result.sides[side].only))
        tried.push_back(i);
    }
    if (tried.empty()) return absl::OkStatus();
    // A zone fails on just the cells that are no timestamps, which is quicker to see.
    std::vector<Remedy> remedies;
    for (const size_t i : tried) {
      Remedy::ForSide& own = remedies.emplace_back(lists_[i].front()).sides[side];
      if (!for_equal_rows && !std::exchange(own.zone, "").empty()) own.type = ValueType::kTimestamp;
    }
    std::list<Worker> workers;
    return table_.sides[side].all_rows->ReadAll([&] {
      Worker& worker = workers.emplace_back(Worker{MultisetWorkspace(table_.empty)});
      for (size_t i = 0; i < tried.size(); ++i)
        worker.rules.emplace_back(tried[i], RemedyRule(remedies[i], table_.readings));
      return [&, &worker = worker](const input::Batch& batch) {
        worker.rules.remove_if([&](auto& entry) {
          std::optional<Objection> objection =
              FindObjection(batch, side, for_equal_rows, entry.second, worker);
          if (!objection) return false;
          const std::scoped_lock lock(mutex_);
          objections_[entry.first] = std::move(objection);
          return true;
        });
        return table_.sides.control.Check();
      };
    });
  }

  std::optional<Objection> FindObjection(const input::Batch& batch, size_t side,
                                         bool for_equal_rows, RemedyRule& rule,
                                         Worker& worker) const {
    worker.doubtful.clear();
    for (const std::string_view record : batch.elements) {
      const Effect effect = EffectOn(record, side, rule, for_equal_rows);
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
