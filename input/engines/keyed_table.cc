#include "curvesum/input/engines/keyed_table.h"

#include <algorithm>
#include <utility>

#include "curvesum/base/status.h"

namespace curvesum::input {

class KeyedTable::Rows final : public Cursor {
 public:
  Rows(KeyedTable& table, std::optional<std::vector<Range>> ranges, bool notes_parts,
       const ReadOptions& options)
      : table_(table), ranges_(std::move(ranges)), notes_parts_(notes_parts), options_(options) {}

  absl::Status Fetch(Chunk& chunk) override {
    CURVESUM_RETURN_IF_ERROR(Fill(chunk));
    if (notes_parts_ && chunk.rows > 0) {
      chunk.part = table_.parts_.size() - 1;
      table_.parts_.back().rows += chunk.rows;
      ++table_.parts_.back().chunks;
    }
    return table_.Pause();
  }

 private:
  absl::Status Fill(Chunk& chunk) {
    while (chunk.spelled.memory() < Chunk::kBytes) {
      if (!more_) {
        if (next_ == (ranges_ ? ranges_->size() : 1)) break;
        CURVESUM_RETURN_IF_ERROR(
            table_.Start(ranges_ ? std::optional((*ranges_)[next_]) : std::nullopt,
                         options_.condition.value_or("")));
        ++next_;
      }
      CURVESUM_ASSIGN_OR_RETURN(more_, table_.AddNextRow(chunk.spelled));
      if (more_ && options_.details) {
        chunk.printed.AddRow();
        table_.PrintRow(chunk.printed);
      }
      if (more_ && ++chunk.rows == 1 && notes_parts_) table_.BeginPartIfDue();
    }
    return absl::OkStatus();
  }

  KeyedTable& table_;
  std::optional<std::vector<Range>> ranges_;
  bool notes_parts_;
  const ReadOptions& options_;
  size_t next_ = 0;    // Among the statements.
  bool more_ = false;  // Whether one is running.
};

absl::StatusOr<std::unique_ptr<Cursor>> KeyedTable::Open(size_t /*stream*/,
                                                         const ReadOptions& options) {
  const bool notes_parts = options.parts && has_key();
  if (notes_parts) parts_ = {Part()};
  return std::make_unique<Rows>(*this, WantedRanges(options), notes_parts, options);
}

std::optional<std::vector<KeyedTable::Range>> KeyedTable::WantedRanges(
    const ReadOptions& options) const {
  std::vector<Range> ranges;
  bool all = true;
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (!options.Wants(i)) {
      all = false;
      continue;
    }
    const Key* const first = i > 0 ? &parts_[i].first : nullptr;
    if (ranges.empty() || ranges.back().after != first) ranges.push_back({first, nullptr, 0});
    ranges.back().after = i + 1 < parts_.size() ? &parts_[i + 1].first : nullptr;
    ranges.back().rows += parts_[i].rows;
  }
  return all ? std::nullopt : std::optional(std::move(ranges));
}

size_t KeyedTable::PlaceIn(std::vector<std::string>& list, const std::string& column) {
  const size_t place = std::ranges::find(list, column) - list.begin();
  if (place == list.size()) list.push_back(column);
  return place;
}

// Parts grow, so that their number is as the root of the table's size.
void KeyedTable::BeginPartIfDue() {
  if (parts_.back().chunks < 4 + parts_.size() / 64) return;
  if (std::optional<Key> key = KeyOfRow()) parts_.push_back({*std::move(key)});
}

}  // namespace curvesum::input
