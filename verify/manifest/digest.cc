#include "curvesum/verify/manifest/digest.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/verify/manifest/column_sums.h"

namespace curvesum::verify {
namespace {

// What one thread has seen.
struct ThreadSums {
  ThreadSums(const MultisetSum& empty, size_t columns) : rows(empty), columns(empty, columns) {}

  MultisetWorkspace rows;
  ColumnSums columns;
};

// Reads the source once into `total`, which must be empty.
absl::StatusOr<input::ReadResult> AddUp(input::Source& source, const DigestOptions& options,
                                        Total& total) {
  const std::vector<input::SourceColumn>& columns = source.schema().columns;
  const MultisetSum empty = total.sum;
  const size_t summed_columns = options.per_column ? columns.size() : 0;
  std::list<ThreadSums> threads;
  const auto new_sink = [&] {
    const bool polls = threads.empty() && options.poll;
    return [&options, polls,
            &sums = threads.emplace_back(empty, summed_columns)](const input::Batch& batch) {
      sums.rows.AddAll(batch.elements);
      if (options.per_column) sums.columns.AddAll(batch.elements);
      return polls ? options.poll() : absl::OkStatus();
    };
  };
  CURVESUM_ASSIGN_OR_RETURN(input::ReadResult read,
                            source.Read({.threads = options.threads}, new_sink));

  std::vector<MultisetSum> column_sums(summed_columns, empty);
  for (; !threads.empty(); threads.pop_front()) {
    threads.front().rows.MoveInto(total.sum);
    const std::vector<MultisetSum>& sums = threads.front().columns.Finish();
    for (size_t i = 0; i < sums.size(); ++i)
      CURVESUM_RETURN_IF_ERROR(column_sums[i].Merge(sums[i]));
  }
  total.elements = read.elements;
  for (size_t i = 0; i < columns.size(); ++i) {
    Total::ColumnTotal& column = total.columns[columns[i].name] = {read.elements, read.nulls[i]};
    column.own_type = columns[i].own_type;
    if (options.per_column) column.sum = std::move(column_sums[i]);
  }
  return read;
}

}  // namespace

absl::StatusOr<DigestResult> DigestSource(input::Source& source, const MultisetSum& empty,
                                          const DigestOptions& options) {
  Total total = {empty};
  CURVESUM_ASSIGN_OR_RETURN(input::ReadResult read, AddUp(source, options, total));
  if (read.needs_second_reading) {
    Total again = {empty};
    CURVESUM_RETURN_IF_ERROR(
        AddUp(source, {.threads = options.threads, .poll = options.poll}, again).status());
    if (again.sum.digest() != total.sum.digest()) return input::ChangedBetweenReadings();
  }
  return DigestResult{std::move(total), std::move(read.warnings), source.schema().not_compared,
                      source.schema().can_be_narrowed};
}

absl::StatusOr<std::vector<MultisetSum>> SumRuns(input::Source& source, const MultisetSum& empty,
                                                 std::span<const uint64_t> lengths) {
  std::vector<MultisetSum> sums(lengths.size(), empty);
  MultisetWorkspace workspace(empty);
  size_t run = 0;
  uint64_t taken = 0;  // Of that run.
  const auto sink = [&](const input::Batch& batch) {
    for (std::span<const std::string_view> rest = batch.elements;
         !rest.empty() && run < lengths.size();) {
      const size_t count = std::min<uint64_t>(rest.size(), lengths[run] - taken);
      workspace.AddAll(rest.first(count));
      rest = rest.subspan(count);
      taken += count;
      if (taken < lengths[run]) continue;
      workspace.MoveInto(sums[run++]);
      taken = 0;
    }
    return absl::OkStatus();
  };
  CURVESUM_ASSIGN_OR_RETURN(const input::ReadResult read, source.Read({}, [&] { return sink; }));
  if (read.elements != std::accumulate(lengths.begin(), lengths.end(), uint64_t{0})) {
    return absl::InvalidArgumentError("the runs do not add up to the rows");
  }
  return sums;
}

}  // namespace curvesum::verify
