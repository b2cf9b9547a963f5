#include "curvesum/input/adjusted_source.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/text_cursor.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/record_buffer.h"

namespace curvesum::input {
namespace {

class AdjustedSource final : public Source {
 public:
  AdjustedSource(std::unique_ptr<Source> source, Adjustment adjustment)
      : source_(std::move(source)), adjustment_(std::move(adjustment)), schema_(source_->schema()) {
    for (const SourceColumn& column : schema_.columns) {
      const std::optional<table::OwnType>& type = adjustment_.columns[writers_.size()].carried_type;
      writers_.emplace_back(column.name, writers_.size());
      rules_.push_back(type ? table::CellRule::Carrying(*type, column.own_type,
                                                        {schema_.decimal_comma, column.zone})
                            : table::CellRule());
    }
    schema_.columns = Kept(schema_.columns);
  }

  const Schema& schema() const override { return schema_; }

  absl::StatusOr<ReadResult> Read(const ReadOptions& options, const NewSink& new_sink) override {
    CURVESUM_ASSIGN_OR_RETURN(ReadResult result, source_->Read(options, [&] {
      return AdjustingSink(new_sink(), options.origins);
    }));
    result.nulls = Kept(result.nulls);
    return result;
  }

 private:
  template <typename Item>
  std::vector<Item> Kept(const std::vector<Item>& all) const {
    std::vector<Item> kept;
    for (size_t i = 0; i < all.size(); ++i) {
      if (adjustment_.columns[i].kept) kept.push_back(all[i]);
    }
    return kept;
  }

  Sink AdjustingSink(const Sink& sink, bool origins) const {
    auto part = std::make_shared<std::optional<uint64_t>>();
    auto records = std::make_shared<table::RecordBuffer>(
        [sink, origins, part](std::span<const std::string_view> elements,
                              std::span<uint64_t> marks) {
          return sink({elements, origins ? marks : std::span<uint64_t>(), *part});
        });
    return [this, sink, origins, part, records,
            room = table::CellRule::Room()](const Batch& batch) mutable {
      if (batch.elements.empty()) return sink(batch);
      *part = batch.part;
      for (size_t i = 0; i < batch.elements.size(); ++i) {
        CURVESUM_ASSIGN_OR_RETURN(char* const end, Adjust(batch.elements[i], *records, room));
        records->EndRecord(end, origins ? batch.origins[i] : 0);
      }
      return records->Flush();
    };
  }

  absl::StatusOr<char*> Adjust(std::string_view record, table::RecordBuffer& records,
                               table::CellRule::Room& room) const {
    char* out = records.next();
    for (size_t i = 0; i < writers_.size(); ++i) {
      const std::string_view field = record::TakeField(record);
      if (!adjustment_.columns[i].kept) continue;
      const table::Cell value =
          adjustment_.columns[i].carried_type ? record::ValueIn(field) : std::nullopt;
      if (!value) {
        out = record::Append(field, records.RoomAt(out, field.size()));
        continue;
      }
      const absl::StatusOr<table::Cell> spelling = rules_[i].Apply(*value, room);
      if (!spelling.ok()) return At("column " + Quoted(writers_[i].name()), spelling.status());
      out = writers_[i].Write(**spelling,
                              records.RoomAt(out, writers_[i].room() + (*spelling)->size()));
    }
    return out;
  }

  std::unique_ptr<Source> source_;
  Adjustment adjustment_;
  Schema schema_;
  std::vector<record::FieldWriter> writers_;
  std::vector<table::CellRule> rules_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> Adjusted(std::unique_ptr<Source> source,
                                                 Adjustment adjustment) {
  const std::vector<Adjustment::Column>& columns = adjustment.columns;
  if (std::ranges::all_of(columns,
                          [](const auto& column) { return column == Adjustment::Column(); }))
    return source;
  if (columns.size() != source->schema().columns.size() ||
      std::ranges::none_of(columns, &Adjustment::Column::kept)) {
    return absl::InvalidArgumentError("the columns to compare are not those of the table");
  }
  return std::make_unique<AdjustedSource>(std::move(source), std::move(adjustment));
}

}  // namespace curvesum::input
