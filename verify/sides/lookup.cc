#include "curvesum/verify/sides/lookup.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/base/status.h"
#include "curvesum/input/source.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/side.h"
#include "curvesum/verify/sql/key_conditions.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {
namespace {

class RowFinder {
 public:
  RowFinder(const KeyQuery& query, bool exact, size_t most_bytes, Control& control)
      : query_(query), exact_(exact), bytes_left_(most_bytes), control_(control) {
    for (size_t i = 0; i < query.keys.size(); ++i) indexes_.emplace(query.keys[i], i);
  }

  absl::Status Read(input::Source& source, const KeyCondition& condition, int threads) {
    const auto new_sink = [&] {
      return [&, key = std::string()](const input::Batch& batch) mutable {
        for (size_t i = 0; i < batch.elements.size(); ++i) {
          key.clear();
          AppendKey(batch.elements[i], query_.key, key);
          const auto found = indexes_.find(key);
          if (found == indexes_.end() || found->second < condition.first ||
              found->second >= condition.end)
            continue;
          CURVESUM_RETURN_IF_ERROR(Add(found->second, batch.elements[i],
                                       batch.details ? batch.details(i) : input::RowDetails()));
        }
        return control_.Check();
      };
    };
    return source
        .Read({.threads = condition.sql.empty() ? threads : 1,
               .details = true,
               .condition = condition.sql},
              new_sink)
        .status();
  }

  std::vector<FoundRow> rows() && {
    std::vector<FoundRow> all;
    all.reserve(rows_.size());
    while (!rows_.empty()) {
      auto node = rows_.extract(rows_.begin());
      node.mapped().element = std::move(node.key().second);
      all.push_back(std::move(node.mapped()));
    }
    return all;
  }

 private:
  absl::Status Add(size_t key, std::string_view element, input::RowDetails details) {
    if (!exact_) details.exact.clear();
    const std::scoped_lock lock(mutex_);
    FoundRow& row = rows_[{key, std::string(element)}];
    row.version += details.version;
    row.alike += row.copies == 0 || row.exact == details.exact ? 1 : 0;
    if (++row.copies > 1) return absl::OkStatus();
    const size_t bytes = 2 * sizeof row + element.size() + details.exact.size();
    row.key = key;
    row.exact = std::move(details.exact);
    // Each key may have one row, however long. Those were counted when the keys were chosen.
    const auto next = rows_.upper_bound({key, ""});
    if (std::next(next) == rows_.end() || std::next(next)->first.first != key)
      return absl::OkStatus();
    if (bytes > bytes_left_) {
      return absl::ResourceExhaustedError(
          "too many rows share a key to read them again; give a --key that tells them apart, or "
          "raise --max-memory");
    }
    bytes_left_ -= bytes;
    return absl::OkStatus();
  }

  const KeyQuery& query_;
  bool exact_;
  size_t bytes_left_;
  Control& control_;
  std::unordered_map<std::string_view, size_t> indexes_;
  std::mutex mutex_;
  std::map<std::pair<size_t, std::string>, FoundRow> rows_;
};

}  // namespace

void AppendKey(std::string_view record, std::span<const size_t> columns, std::string& key) {
  for (size_t column = 0; !columns.empty(); ++column) {
    const std::string_view field = record::TakeField(record);
    if (column != columns.front()) continue;
    key += field;
    columns = columns.subspan(1);
  }
}

absl::StatusOr<std::vector<FoundRow>> FindRows(input::Source& source, const SqlTable* table,
                                               const KeyQuery& query, int threads,
                                               MemoryLimits memory, Control& control) {
  if (query.keys.empty()) return std::vector<FoundRow>();
  const bool exact = std::ranges::any_of(source.schema().columns, &input::SourceColumn::deferred);
  RowFinder finder(query, exact, memory.pairing_bytes() / 2, control);
  for (const KeyCondition& condition : table != nullptr && !query.by_scan
                                           ? ConditionsFor(*table, query.key, query.keys)
                                           : std::vector{KeyCondition{"", 0, query.keys.size()}})
    CURVESUM_RETURN_IF_ERROR(finder.Read(source, condition, threads));
  return std::move(finder).rows();
}

}  // namespace curvesum::verify
