#include "curvesum/cli/input/read_elements.h"

#include <algorithm>
#include <utility>

#include "curvesum/cli/input/line_splitter.h"
#include "curvesum/cli/input/place.h"
#include "curvesum/cli/input/table/columns.h"
#include "curvesum/cli/input/table/foreign_format.h"
#include "curvesum/cli/input/table/head.h"
#include "curvesum/cli/input/table/table_splitter.h"
#include "curvesum/cli/input/unpack/unpack.h"

namespace curvesum::cli {
namespace {

constexpr size_t kUsualHeadBytes = 4096;

absl::StatusOr<InputSummary> ReadTable(PeekSource source, const InputOptions& options,
                                       const Schedule& schedule, const NewSink& new_sink) {
  if (!options.raw) {
    const absl::StatusOr<std::string_view> magic = source.Peek(kForeignMagicBytes);
    const absl::Status status = magic.ok() ? RefuseForeignFormat(*magic) : magic.status();
    if (!status.ok()) return status;
  }
  const absl::StatusOr<TableHead> head =
      ReadHead(source, options, std::min(kUsualHeadBytes, schedule.block_bytes));
  if (!head.ok()) return head.status();
  absl::StatusOr<std::vector<Column>> columns = ChooseColumns(*head, options.table);
  if (!columns.ok()) return AtLine(head->names_line, columns.status());

  InputSummary summary;
  for (const Column& column : *columns) summary.columns.emplace_back(column.field.name());
  if (!columns->empty()) {
    const std::unique_ptr<Splitter> splitter =
        NewTableSplitter(options, *head, *std::move(columns));
    absl::StatusOr<Counts> counts =
        ShareOut(source, head->lines, *splitter, options, schedule, new_sink);
    if (!counts.ok()) return counts.status();
    summary.counts = *std::move(counts);
  }
  if (summary.counts.elements == 0 && !options.table.allow_empty) {
    return absl::InvalidArgumentError(
        "the table has no rows, as after a failed export; pass --allow-empty if that is right");
  }
  return summary;
}

}  // namespace

absl::StatusOr<InputSummary> ReadElements(std::unique_ptr<ByteSource> source,
                                          const InputOptions& options, const Schedule& schedule,
                                          const NewSink& new_sink) {
  if (options.unpacks()) {
    absl::StatusOr<std::unique_ptr<ByteSource>> text = Unpack(std::move(source));
    if (!text.ok()) return text.status();
    source = *std::move(text);
  }
  if (options.is_table()) {
    return ReadTable(PeekSource(std::move(source)), options, schedule, new_sink);
  }
  absl::StatusOr<Counts> counts =
      ShareOut(*source, 0, *NewLineSplitter(options), options, schedule, new_sink);
  if (!counts.ok()) return counts.status();
  return InputSummary{.counts = *std::move(counts)};
}

}  // namespace curvesum::cli
