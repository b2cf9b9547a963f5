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
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/text_cursor.h"
#include "curvesum/table/carried_rule.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/exported_bytes.h"
#include "curvesum/table/record_buffer.h"

namespace curvesum::input {
namespace {

bool ChangesNothing(const Adjustment& adjustment) {
  return std::ranges::all_of(adjustment.columns,
                             [](const auto& column) { return column == Adjustment::Column(); });
}

class AdjustedSource final : public Source {
 public:
  AdjustedSource(std::unique_ptr<Source> source, Adjustment adjustment)
      : source_(std::move(source)), adjustment_(std::move(adjustment)), schema_(source_->schema()) {
    for (const SourceColumn& column : schema_.columns)
      writers_.emplace_back(column.name, writers_.size());
    for (const SourceColumn& column : schema_.columns)
      deferred_.push_back(column.deferred && !column.rule.keeps_all()
                              ? column.rule
                              : std::optional<table::CellRule>());
    schema_.columns = Kept(schema_.columns);
  }

  const Schema& schema() const override { return schema_; }

  absl::StatusOr<ReadResult> Read(const ReadOptions& given, const NewSink& new_sink) override {
    if (rules_.empty()) ChooseRules();
    ReadOptions options = given;
    options.quoted_columns = quoted_columns_;
    // A rule may refuse a cell, and the message needs its line.
    const bool has_deferred =
        std::ranges::any_of(deferred_, &std::optional<table::CellRule>::has_value);
    options.origins |= has_deferred;
    const bool changes = has_deferred || !ChangesNothing(adjustment_);
    CURVESUM_ASSIGN_OR_RETURN(ReadResult result, source_->Read(options, [&] {
      return changes ? AdjustingSink(new_sink(), options) : DetailingSink(new_sink(), options);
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

  RowDetails DetailsOf(const Batch& given, size_t index) const {
    const RowDetails own = given.details ? given.details(index) : RowDetails();
    RowDetails details = {.version = own.version};
    record::Cells printed = record::CellsOf(own.exact);
    printed.resize(writers_.size());
    for (const record::Cells& cells : {record::CellsOf(given.elements[index]), printed}) {
      for (const table::Cell cell : Kept(cells)) record::AppendCell(cell, details.exact);
    }
    return details;
  }

  Sink DetailingSink(const Sink& sink, const ReadOptions& options) const {
    if (!options.details) return sink;
    return [this, sink](const Batch& given) {
      return sink({given.elements, given.origins, given.part,
                   [&](size_t index) { return DetailsOf(given, index); }});
    };
  }

  Sink AdjustingSink(const Sink& sink, const ReadOptions& options) const {
    struct Progress {
      const Batch* given = nullptr;
      size_t passed = 0;  // Of its elements.
    };
    auto progress = std::make_shared<Progress>();
    auto records = std::make_shared<table::RecordBuffer>(
        [this, sink, &options, progress](std::span<const std::string_view> elements,
                                         std::span<uint64_t>) {
          const Batch& given = *progress->given;
          const size_t first = std::exchange(progress->passed, progress->passed + elements.size());
          Batch batch = {elements, {}, given.part};
          if (options.origins) batch.origins = given.origins.subspan(first, elements.size());
          if (options.details)
            batch.details = [&](size_t index) { return DetailsOf(given, first + index); };
          return sink(batch);
        });
    return [this, sink, progress, records, rules = rules_,
            room = table::CellRule::Room()](const Batch& batch) mutable {
      if (batch.elements.empty()) return sink(batch);
      *progress = {&batch};
      for (size_t i = 0; i < batch.elements.size(); ++i) {
        const absl::StatusOr<char*> end = Adjust(batch.elements[i], *records, rules, room);
        if (!end.ok()) return AtOrigin(batch.origins.empty() ? 0 : batch.origins[i], end.status());
        records->EndRecord(*end, 0);
      }
      return records->Flush();
    };
  }

  absl::Status AtOrigin(uint64_t origin, const absl::Status& status) const {
    if (origin == 0) return status;
    return At(absl::StrCat(schema_.origins.unit == Origins::Unit::kLine ? "line " : "row ",
                           Origins::NumberOf(origin)),
              status);
  }

  absl::StatusOr<char*> Adjust(std::string_view record, table::RecordBuffer& records, Rules& rules,
                               table::CellRule::Room& room) const {
    char* out = records.next();
    for (size_t i = 0; i < writers_.size(); ++i) {
      const std::string_view field = record::TakeField(record);
      if (!adjustment_.columns[i].kept) continue;
      table::Cell value = rules[i] || deferred_[i] ? record::ValueIn(field) : std::nullopt;
      if (!value) {
        out = record::Append(field, records.RoomAt(out, field.size()));
        continue;
      }
      const auto refused = [&](const absl::Status& why) {
        return At("column " + Quoted(writers_[i].name()), why);
      };
      if (deferred_[i]) {
        const absl::StatusOr<table::Cell> ruled = deferred_[i]->Apply(*value, room);
        if (!ruled.ok()) return refused(ruled.status());
        value = *ruled;
      }
      if (value && rules[i]) {
        const absl::StatusOr<std::string_view> spelling = rules[i]->Apply(*value);
        if (!spelling.ok()) return refused(spelling.status());
        value = *spelling;
      }
      out = records.RoomAt(out, writers_[i].room() + value.value_or("").size());
      out = value ? writers_[i].Write(*value, out) : writers_[i].WriteNull(out);
    }
    return out;
  }

  std::unique_ptr<Source> source_;
  Adjustment adjustment_;
  Schema schema_;
  std::vector<record::FieldWriter> writers_;
  std::vector<std::optional<table::CellRule>> deferred_;
  // These two are chosen at the first reading.
  Rules rules_;
  std::vector<size_t> quoted_columns_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> Adjusted(std::unique_ptr<Source> source,
                                                 Adjustment adjustment) {
  std::vector<Adjustment::Column>& columns = adjustment.columns;
  if (ChangesNothing(adjustment)) {
    if (std::ranges::none_of(source->schema().columns, &SourceColumn::deferred)) return source;
    columns.resize(source->schema().columns.size());
  }
  if (columns.size() != source->schema().columns.size() ||
      std::ranges::none_of(columns, &Adjustment::Column::kept)) {
    return absl::InvalidArgumentError("the columns to compare are not those of the table");
  }
  return std::make_unique<AdjustedSource>(std::move(source), std::move(adjustment));
}

}  // namespace curvesum::input
