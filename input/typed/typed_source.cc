#include "curvesum/input/typed/typed_source.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/typed/stream_queue.h"
#include "curvesum/input/workers.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/table/arrow/encoders.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/columns.h"
#include "curvesum/table/record_buffer.h"
#include "curvesum/table/text_row_encoder.h"

namespace curvesum::input {
namespace {

// What turns the chunks of one table into records.
struct Encoders {
  std::vector<table::RuledColumn> columns = {};
  std::optional<table::ArrowRowEncoder> arrow = {};
  size_t width = 0;  // Of a chunk.
  bool empty_as_null = false;
  bool numbered = false;  // Whether the rows have an order.
};

// One thread's part in a reading.
class ThreadEncoder {
 public:
  ThreadEncoder(const Encoders& encoders, StreamQueue& queue, Sink sink, bool origins)
      : encoders_(encoders), queue_(queue), sink_(std::move(sink)), origins_(origins) {}
  ThreadEncoder(const ThreadEncoder&) = delete;
  ThreadEncoder& operator=(const ThreadEncoder&) = delete;

  // Returns whether there may be more.
  bool DoOneChunk() {
    chunk_.rows = 0;
    chunk_.spelled.Clear();
    chunk_.printed.Clear();
    chunk_.versions.clear();
    delivered_ = 0;
    chunk_.raw.clear();
    const std::optional<uint64_t> rows_before = queue_.Next(stream_, chunk_);
    const absl::Status status = rows_before ? Encode(*rows_before) : absl::OkStatus();
    chunk_.array = OwnedArray();
    // The sink's error stops every thread, whichever rows it has.
    if (!status.ok()) queue_.Fail(records_.failed() ? 0 : *rows_before, status);
    return rows_before && status.ok();
  }

  void AddCountsTo(ReadResult& result) const {
    result.elements += records_.flushed();
    for (size_t i = 0; i < arrow_nulls_.size(); ++i)
      result.nulls[i] += arrow_nulls_[i] + text_encoder_.nulls()[i];
  }

 private:
  absl::Status Encode(uint64_t rows_before) {
    if (encoders_.arrow) {
      const table::ArrowSlice all = {&*chunk_.array, 0, chunk_.array->length,
                                     static_cast<int64_t>(rows_before)};
      return encoders_.arrow->Encode(all, records_, arrow_nulls_);
    }
    for (size_t i = 0; i < chunk_.rows; ++i) {
      const auto [cells, bytes] = chunk_.spelled[i];
      const uint64_t row = rows_before + i + 1;
      if (const absl::Status status = text_encoder_.Add(cells, bytes, row); !status.ok())
        return At(absl::StrCat("row ", row), status);
    }
    return records_.Flush();
  }

  absl::Status Deliver(std::span<const std::string_view> records, std::span<uint64_t> rows) {
    if (origins_ && !encoders_.numbered) std::ranges::fill(rows, 0);
    Batch batch = {records, origins_ ? rows : std::span<uint64_t>(), chunk_.part};
    const size_t first = std::exchange(delivered_, delivered_ + records.size());
    if (chunk_.printed.size() != 0)
      batch.details = [this, first](size_t index) { return DetailsOf(first + index); };
    return sink_(batch);
  }

  RowDetails DetailsOf(size_t row) {
    RowDetails details = {.version = chunk_.versions.empty() ? 0 : chunk_.versions[row]};
    const std::span<const std::string_view> cells = chunk_.printed[row].cells;
    for (const table::RuledColumn& column : encoders_.columns) {
      const std::string_view cell = cells[column.position];
      record::AppendCell(table::IsNull(cell) ? table::Cell() : cell, details.exact);
    }
    return details;
  }

  const Encoders& encoders_;
  StreamQueue& queue_;
  Sink sink_;
  bool origins_;
  std::shared_ptr<StreamQueue::Stream> stream_;
  Chunk chunk_{encoders_.width};
  size_t delivered_ = 0;  // Of its rows.
  table::RecordBuffer records_{std::bind_front(&ThreadEncoder::Deliver, this)};
  table::TextRowEncoder text_encoder_{encoders_.columns, encoders_.empty_as_null, records_};
  std::vector<uint64_t> arrow_nulls_ = std::vector<uint64_t>(encoders_.columns.size());
};

// The chosen names of the key's columns, or none unless all of them are chosen.
std::vector<std::string> ChosenKey(const TypedTable::Description& table,
                                   std::span<const table::ChosenColumn> chosen) {
  std::vector<std::string> key;
  for (const std::string& name : table.key) {
    const auto column = std::ranges::find_if(chosen, [&](const table::ChosenColumn& each) {
      return !each.constant && table.names[each.position] == name;
    });
    if (column == chosen.end()) return {};
    key.emplace_back(column->field.name());
  }
  return key;
}

class TypedSource final : public Source {
 public:
  TypedSource(std::unique_ptr<TypedTable> table, bool allow_empty)
      : table_(std::move(table)), allow_empty_(allow_empty) {}

  absl::Status Start(const InputOptions& options) {
    const TypedTable::Description& description = table_->description();
    const table::ColumnChoice& choice = options.choice;
    if (choice.columns.empty()) CURVESUM_RETURN_IF_ERROR(description.hidden_columns);
    const table::ChoiceWording wording = {
        .after_repeated = "; --rename one, or leave both out with --exclude-columns"};
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<table::ChosenColumn> chosen,
                              ChooseColumns(description.names, choice, wording));
    CURVESUM_RETURN_IF_ERROR(Select(chosen, options.cells()));
    encoders_.numbered = description.unit != Origins::Unit::kNone;

    schema_ = {.is_table = true,
               .key = ChosenKey(description, chosen),
               .origins = {description.unit},
               .not_compared = description.not_compared,
               .can_be_narrowed = description.can_be_narrowed};
    for (size_t i = 0; i < chosen.size(); ++i) {
      table::RuledColumn& column = encoders_.columns[i];
      if (column.own_type) column.own_type->engine = description.engine;
      if (column.whole_rule().shifts_times() && !column.constant)
        table_->KeepOffsets(column.position);
      schema_.columns.push_back(SourceColumn::Of(column));
      schema_.columns.back().position = chosen[i].position;
      if (chosen[i].position < description.native_types.size())
        schema_.columns.back().native_type = description.native_types[chosen[i].position];
    }
    return absl::OkStatus();
  }

  const Schema& schema() const override { return schema_; }

  absl::StatusOr<ReadResult> Read(const ReadOptions& options, const NewSink& new_sink) override {
    StreamQueue queue(*table_, options);
    std::list<ThreadEncoder> workers;
    CURVESUM_RETURN_IF_ERROR(RunSteps(options.threads, [&]() -> Step {
      return std::bind_front(&ThreadEncoder::DoOneChunk,
                             &workers.emplace_back(encoders_, queue, new_sink(), options.origins));
    }));
    CURVESUM_RETURN_IF_ERROR(queue.status());
    ReadResult result = {.nulls = std::vector<uint64_t>(schema_.columns.size())};
    for (const ThreadEncoder& worker : workers) worker.AddCountsTo(result);
    if (result.elements == 0 && !allow_empty_ && !table_->description().may_be_empty &&
        !options.wanted_parts)
      return NoRows();
    return result;
  }

 private:
  // Asks the table for only the chosen columns, which gives them new positions.
  absl::Status Select(std::vector<table::ChosenColumn> chosen, const table::CellOptions& cells) {
    std::vector<size_t> positions;
    for (const table::ChosenColumn& column : chosen) {
      if (!column.constant) positions.push_back(column.position);
    }
    std::ranges::sort(positions);
    for (table::ChosenColumn& column : chosen)
      column.position = std::ranges::lower_bound(positions, column.position) - positions.begin();
    encoders_.width = positions.size();
    encoders_.empty_as_null = cells.nulls_empty_cells();

    CURVESUM_ASSIGN_OR_RETURN(const TypedTable::Layout layout, table_->Select(positions));
    if (const auto* arrow = std::get_if<Owned<table::ArrowSchema>>(&layout)) {
      CURVESUM_ASSIGN_OR_RETURN(encoders_.arrow,
                                table::ArrowRowEncoder::Create(
                                    **arrow, chosen, {.cells = cells, .counts_from_one = true}));
      encoders_.columns.assign(encoders_.arrow->fields().begin(), encoders_.arrow->fields().end());
    } else {
      CURVESUM_ASSIGN_OR_RETURN(encoders_.columns, WithRules(chosen, std::get<0>(layout), cells));
    }
    return absl::OkStatus();
  }

  std::unique_ptr<TypedTable> table_;
  bool allow_empty_;
  Encoders encoders_;
  Schema schema_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> OpenTypedSource(std::unique_ptr<TypedTable> table,
                                                        const InputOptions& options) {
  auto source = std::make_unique<TypedSource>(std::move(table), options.allow_empty);
  CURVESUM_RETURN_IF_ERROR(source->Start(options));
  return source;
}

}  // namespace curvesum::input
