#include "curvesum/cli/digester.h"

#include <list>
#include <span>
#include <string_view>
#include <utility>

#include "curvesum/cli/column_sets.h"
#include "curvesum/cli/input/read_elements.h"
#include "curvesum/cli/input_warning.h"
#include "curvesum/cli/sum.h"

namespace curvesum::cli {
namespace {

// What one thread has seen.
struct Share {
  explicit Share(const Multiset& empty) : rows(empty), columns(empty) {}

  Multiset rows;
  ColumnSets columns;
};

}  // namespace

absl::StatusOr<Digester> Digester::Create(Suite suite, const Recipe& recipe, bool per_column,
                                          int threads) {
  absl::StatusOr<Multiset> empty = Multiset::Create(suite, {.domain = recipe.domain});
  if (!empty.ok()) return empty.status();
  return Digester(*std::move(empty), recipe.input, per_column, threads);
}

absl::StatusOr<Digester::Result> Digester::Read(std::unique_ptr<ByteSource> source) const {
  std::list<Share> shares;
  const absl::StatusOr<InputSummary> input =
      ReadElements(std::move(source), input_, {.threads = threads_}, [&] {
        return
            [this, &share = shares.emplace_back(empty_)](std::span<const std::string_view> batch) {
              share.rows.AddAll(batch);
              if (per_column_) share.columns.AddAll(batch);
              return absl::OkStatus();
            };
      });
  if (!input.ok()) return input.status();
  if (shares.empty()) shares.emplace_back(empty_);

  // All the digests here are of one suite, so none can fail to merge.
  const auto over_shares = [&](auto digest_of) {
    Sum sum;
    for (const Share& share : shares) sum.Add(digest_of(share)).IgnoreError();
    return sum.digest();
  };
  Summary summary = {.digest = over_shares([](const Share& share) { return share.rows.digest(); }),
                     .elements = input->counts.elements};
  for (size_t i = 0; i < input->columns.size(); ++i) {
    ColumnSummary& column = summary.columns.emplace_back(input->columns[i], input->counts.nulls[i]);
    if (!per_column_) continue;
    column.digest = over_shares([i](const Share& share) { return share.columns.digest(i); });
  }
  return Result{std::move(summary), WarningFor(input_, *input)};
}

}  // namespace curvesum::cli
