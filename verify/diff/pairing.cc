#include "curvesum/verify/diff/pairing.h"

#include <algorithm>
#include <compare>
#include <iterator>
#include <map>

namespace curvesum::verify {
namespace {

constexpr size_t kMostRowsOfAHash = 64;
constexpr size_t kEdgesOfARow = 4;

// The rows of both sides that have no partner yet.
class Unpaired {
 public:
  Unpaired(const RecordLists& records, const RowHashes& shape, bool any_spelling,
           std::vector<EvidentKey>& evident, std::vector<std::optional<size_t>>& partners)
      : evident_(evident), partners_(partners), rows_{shape, shape} {
    std::vector<bool> taken(records[1].size());
    for (size_t i = 0; i < partners.size(); ++i) {
      if (partners[i]) {
        taken[*partners[i]] = true;
      } else {
        positions_[0].push_back(i);
      }
    }
    for (size_t i = 0; i < taken.size(); ++i) {
      if (!taken[i]) positions_[1].push_back(i);
    }
    for (size_t side = 0; side < 2; ++side) {
      for (const size_t i : positions_[side]) rows_[side].Append(records[side][i], any_spelling);
      free_[side].assign(positions_[side].size(), true);
    }
    index_.emplace(rows_[1]);
  }

  void Pair() {
    PairMostAlike();
    const std::optional<size_t> column = keyed() ? 0 : ColumnLikeAKey();
    if (column) PairInOrder(*column);
    for (const EvidentKey& key : evident_) {
      if (key.is_whole) PairInOrder(key.column + 1);
    }
    if (evident_.empty() && !keyed()) LearnTheKeys();
  }

 private:
  struct Edge {
    uint32_t different_cells;
    uint32_t left;
    uint32_t right;

    friend auto operator<=>(const Edge&, const Edge&) = default;
  };

  bool keyed() const { return !rows_[0].key.empty(); }

  bool ShareAKey(size_t left, size_t right) const {
    return evident_.empty() || std::ranges::any_of(evident_, [&](const EvidentKey& key) {
             return rows_[0][left][key.column + 1] == rows_[1][right][key.column + 1];
           });
  }

  bool Join(size_t left, size_t right) {
    if (!free_[0][left] || !free_[1][right] || !ShareAKey(left, right)) return false;
    joined_.push_back({left, right});
    free_[0][left] = false;
    free_[1][right] = false;
    partners_[positions_[0][left]] = positions_[1][right];
    return true;
  }

  void PairMostAlike() {
    const size_t columns = rows_[0].columns;
    std::vector<Edge> edges;
    std::vector<Edge> own;
    std::vector<uint32_t> found;
    for (uint32_t left = 0; left < rows_[0].size(); ++left) {
      // As a rule a cell that only one row has leads to a row that no other can beat.
      for (const size_t most_rows : {size_t{1}, kMostRowsOfAHash}) {
        own.clear();
        index_->Find(rows_[0][left], most_rows, found);
        for (const uint32_t right : found) {
          const auto different =
              static_cast<uint32_t>(columns - CommonValues(rows_[0][left], rows_[1][right]));
          if ((keyed() || different <= columns / 2) && ShareAKey(left, right))
            own.push_back({different, left, right});
        }
        std::ranges::sort(own);
        if (!own.empty() && own.front().different_cells <= 1) break;
      }
      edges.insert(edges.end(), own.begin(),
                   own.begin() + std::min<int64_t>(std::ssize(own), kEdgesOfARow));
    }
    std::ranges::sort(edges);
    for (const Edge& edge : edges) Join(edge.left, edge.right);
  }

  // The place in a signature of a column in which most of the free rows have one partner each.
  std::optional<size_t> ColumnLikeAKey() const {
    const size_t fewer =
        std::min(std::ranges::count(free_[0], true), std::ranges::count(free_[1], true));
    size_t most = std::max<size_t>(fewer - fewer / 5, 3) - 1;
    std::optional<size_t> best;
    for (size_t column = 1; column < rows_[0].width() && most < fewer; ++column) {
      std::vector<bool> met(rows_[1].size());
      for (size_t left = 0; left < rows_[0].size(); ++left) {
        if (!free_[0][left]) continue;
        const auto entries = index_->RowsWith(rows_[0][left][column]);
        if (entries.size() == 1 && free_[1][entries[0].position]) met[entries[0].position] = true;
      }
      if (const size_t count = std::ranges::count(met, true); count > most) {
        most = count;
        best = column;
      }
    }
    return best;
  }

  void PairInOrder(size_t column) {
    std::map<uint64_t, size_t> passed;  // How many rows with each hash are known to be taken.
    for (size_t left = 0; left < rows_[0].size(); ++left) {
      if (!free_[0][left]) continue;
      const auto entries = index_->RowsWith(rows_[0][left][column]);
      if (entries.empty()) continue;
      size_t& next = passed[entries[0].key];
      while (next < entries.size() && !Join(left, entries[next++].position)) {
      }
    }
  }

  // Finds the columns in which no value repeats and most pairs agree, and parts the pairs that
  // agree in none of them.
  void LearnTheKeys() {
    constexpr size_t kLeastPairs = 3;
    std::vector<uint64_t> hashes;
    for (size_t column = 1; column < rows_[0].width(); ++column) {
      const size_t agreeing = std::ranges::count_if(joined_, [&](const auto& pair) {
        return rows_[0][pair[0]][column] == rows_[1][pair[1]][column];
      });
      const auto never_repeats = [&](const RowHashes& rows) {
        hashes.clear();
        for (size_t row = 0; row < rows.size(); ++row) hashes.push_back(rows[row][column]);
        std::ranges::sort(hashes);
        return std::ranges::adjacent_find(hashes) == hashes.end();
      };
      if (agreeing >= kLeastPairs && 2 * agreeing > joined_.size() &&
          std::ranges::all_of(rows_, never_repeats))
        evident_.push_back({column - 1});
    }
    for (const auto& [left, right] : joined_) {
      if (!ShareAKey(left, right)) partners_[positions_[0][left]].reset();
    }
  }

  std::vector<EvidentKey>& evident_;  // If there are any, a pair agrees in one.
  std::vector<std::optional<size_t>>& partners_;
  std::vector<std::array<size_t, 2>> joined_;
  std::array<RowHashes, 2> rows_;
  std::array<std::vector<size_t>, 2> positions_;  // Of those rows among the records.
  std::array<std::vector<bool>, 2> free_;
  std::optional<SimilarityIndex> index_;  // Of the right side.
};

}  // namespace

std::vector<std::optional<size_t>> PairRows(const RecordLists& records, const RowHashes& shape,
                                            std::optional<EvidentKey> named_key) {
  std::vector<std::optional<size_t>> partners(records[0].size());
  if (records[0].empty() || records[1].empty()) return partners;
  std::vector<EvidentKey> evident;
  if (named_key) evident.push_back(*named_key);
  for (const bool any_spelling : {false, true})
    Unpaired(records, shape, any_spelling, evident, partners).Pair();
  return partners;
}

void GroupingColumn::Add(size_t side, RowHashes::Row row) {
  constexpr size_t kMostColumns = 64;
  constexpr size_t kSampleSize = 128;
  smallest_.resize(std::min(row.size() - 1, kMostColumns));
  for (size_t column = 0; column < smallest_.size(); ++column) {
    std::set<uint64_t>& sample = smallest_[column][side];
    if (sample.size() == kSampleSize && row[column + 1] >= *sample.rbegin()) continue;
    sample.insert(row[column + 1]);
    if (sample.size() > kSampleSize) sample.erase(std::prev(sample.end()));
  }
}

size_t GroupingColumn::Best() const {
  size_t best = 0;
  double most = 0;
  for (size_t column = 0; column < smallest_.size(); ++column) {
    const auto& [left, right] = smallest_[column];
    if (left.empty() || right.empty()) continue;
    const auto shared =
        std::ranges::count_if(left, [&](uint64_t hash) { return right.contains(hash); });
    // In proportion to the number of distinct values that both sides have.
    const double values = static_cast<double>(shared) /
                          (static_cast<double>(std::min(*left.rbegin(), *right.rbegin())) + 1);
    if (values > most) {
      most = values;
      best = column;
    }
  }
  return best;
}

}  // namespace curvesum::verify
