#include "curvesum/input/adjusted_source.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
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
#include "curvesum/table/carried_rule.h"
#include "curvesum/table/exported_bytes.h"
#include "curvesum/table/record_buffer.h"

namespace curvesum::input {
namespace {

class AdjustedSource final : public Source {
 public:
  AdjustedSource(std::unique_ptr<Source> source, Adjustment adjustment)
      : source_(std::move(source)), adjustment_(std::move(adjustment)), schema_(source_->schema()) {
    for (const SourceColumn& column : schema_.columns)
      writers_.emplace_back(column.name, writers_.size());
    schema_.columns = Kept(schema_.columns);
  }

  const Schema& schema() const override { return schema_; }

  absl::StatusOr<ReadResult> Read(const ReadOptions& given, const NewSink& new_sink) override {
    if (rules_.empty()) ChooseRules();
    ReadOptions options = given;
    options.quoted_columns = quoted_columns_;
    CURVESUM_ASSIGN_OR_RETURN(ReadResult result, source_->Read(options, [&] {
      return AdjustingSink(new_sink(), options.origins);
    }));
    result.nulls = Kept(result.nulls);
    return result;
  }

 private:
  using Rules = std::vector<std::optional<table::CarriedRule>>;

  // How the first values of a column look, if its type HasTwoExports.
  struct Sample {
    size_t values = 0;
    size_t unusual = 0;
  };

  void ChooseRules() {
    const Schema& all = source_->schema();
    std::map<size_t, Sample> samples;
    for (size_t i = 0; i < all.columns.size() && all.origins.unit == Origins::Unit::kLine; ++i) {
      const std::optional<table::OwnType>& type = adjustment_.columns[i].carried_type;
      if (!type || all.columns[i].own_type || !HasTwoExports(*type, all.from_json)) continue;
      samples[i] = {};
      if (type->type == ValueType::kJson) quoted_columns_.push_back(i);
    }
    if (!samples.empty()) TakeSamples(samples);
    rules_.resize(all.columns.size());
    for (size_t i = 0; i < all.columns.size(); ++i) {
      if (const std::optional<table::OwnType>& type = adjustment_.columns[i].carried_type) {
        // A few damaged values must not change how the others are read.
        const bool engines_own = 10 * samples[i].unusual > samples[i].values;
        rules_[i].emplace(
            *type, all.columns[i].own_type,
            table::TextHabits{all.decimal_comma, all.from_json, all.columns[i].zone, engines_own});
      }
    }
  }

  // A fault in the source shows again when it is read in full.
  void TakeSamples(std::map<size_t, Sample>& samples) {
    constexpr size_t kMostValues = 1000;
    constexpr size_t kMostRows = 100'000;
    size_t rows = 0;
    const Sink look = [&](const Batch& batch) {
      for (const std::string_view element : batch.elements) {
        const record::Cells cells = record::CellsOf(element);
        bool enough = true;
        for (auto& [i, sample] : samples) {
          const std::string_view text = cells[i].value_or("");
          if (sample.values == kMostValues) continue;
          enough = false;
          if (text.empty() || text == "NULL" || text == "\\N") continue;
          ++sample.values;
          sample.unusual += LooksUsual(*adjustment_.columns[i].carried_type, text) ? 0 : 1;
        }
        if (enough || ++rows == kMostRows) return absl::CancelledError();
      }
      return absl::OkStatus();
    };
    source_->Read({.quoted_columns = quoted_columns_}, [&] { return look; }).IgnoreError();
  }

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
    return [this, sink, origins, part, records, rules = rules_](const Batch& batch) mutable {
      if (batch.elements.empty()) return sink(batch);
      *part = batch.part;
      for (size_t i = 0; i < batch.elements.size(); ++i) {
        CURVESUM_ASSIGN_OR_RETURN(char* const end, Adjust(batch.elements[i], *records, rules));
        records->EndRecord(end, origins ? batch.origins[i] : 0);
      }
      return records->Flush();
    };
  }

  absl::StatusOr<char*> Adjust(std::string_view record, table::RecordBuffer& records,
                               Rules& rules) const {
    char* out = records.next();
    for (size_t i = 0; i < writers_.size(); ++i) {
      const std::string_view field = record::TakeField(record);
      if (!adjustment_.columns[i].kept) continue;
      const std::optional<std::string_view> value =
          rules[i] ? record::ValueIn(field) : std::nullopt;
      if (!value) {
        out = record::Append(field, records.RoomAt(out, field.size()));
        continue;
      }
      const absl::StatusOr<std::string_view> spelling = rules[i]->Apply(*value);
      if (!spelling.ok()) return At("column " + Quoted(writers_[i].name()), spelling.status());
      out =
          writers_[i].Write(*spelling, records.RoomAt(out, writers_[i].room() + spelling->size()));
    }
    return out;
  }

  std::unique_ptr<Source> source_;
  Adjustment adjustment_;
  Schema schema_;
  std::vector<record::FieldWriter> writers_;
  // These two are chosen at the first reading.
  Rules rules_;
  std::vector<size_t> quoted_columns_;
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
