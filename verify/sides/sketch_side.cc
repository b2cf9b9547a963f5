#include "curvesum/verify/sides/sketch_side.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/job/table_pairs.h"

namespace curvesum::verify {
namespace {

class SketchSide : public Side {
 public:
  explicit SketchSide(std::shared_ptr<const DescribedSketch> sketch) : sketch_(std::move(sketch)) {}

  Traits traits() const override {
    const sketch::Contents& contents = sketch_->contents;
    return {
        .sketch = StoredSketch{contents.sum.suite(), contents.sum.domain(), contents.table.size(),
                               sketch_->recipe, sketch_->schema.has_value(),
                               sketch_->schema && sketch_->schema->is_table},
        .local = false};
  }

  absl::StatusOr<input::Schema> Open(const input::InputOptions& /*options*/,
                                     int /*threads*/) override {
    return sketch_->schema.value_or(input::Schema());
  }

  absl::StatusOr<ScanResult> Scan(const ScanSettings& /*settings*/) override {
    return ScanResult{sketch_->contents.sum.digest().ToString(), sketch_->contents.table.total()};
  }

  absl::StatusOr<sketch::CellTable> Cells(Partition partition, size_t cells,
                                          const sketch::CellTable* /*fold*/) override {
    if (partition.bits != 0 || cells > sketch_->contents.table.size()) return OnlyASketch();
    return sketch_->contents.table.Folded(cells);
  }

  absl::StatusOr<std::vector<SimilarRow>> FindSimilar(const RowHashes& /*rows*/) override {
    return OnlyASketch();
  }

  absl::StatusOr<std::vector<Occurrences>> Fetch(std::span<const Fingerprint> /*wanted*/,
                                                 const ElementSink& /*sink*/) override {
    return OnlyASketch();
  }

 private:
  static absl::Status OnlyASketch() {
    return absl::InvalidArgumentError("a sketch does not hold that");
  }

  std::shared_ptr<const DescribedSketch> sketch_;
};

class SketchedTables final : public SketchSide {
 public:
  SketchedTables(const std::shared_ptr<const std::vector<DescribedSketch>>& tables,
                 input::DatabaseOptions choice)
      : SketchSide({tables, tables->data()}), tables_(tables), choice_(std::move(choice)) {
    for (const DescribedSketch& table : *tables) names_.push_back(table.table->name);
  }

  Traits traits() const override {
    return {.local = false, .info = {input::DatasetInfo::Kind::kDatabase}};
  }

  absl::StatusOr<input::TableList> Tables() override {
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<size_t> chosen, ChooseAmong(names_, choice_));
    const std::optional<Recipe>& recipe = tables_->front().recipe;
    input::TableList list = {.narrow = recipe && recipe->input.narrow};
    for (const size_t i : chosen) {
      const std::string& schema = (*tables_)[i].table->schema;
      list.tables.push_back(
          {names_[i], {}, input::FragmentFor(names_[i]), schema, !schema.empty()});
      for (const input::SourceColumn& column : (*tables_)[i].schema->columns)
        list.tables.back().columns.push_back(column.name);
    }
    return list;
  }

  absl::StatusOr<std::unique_ptr<Side>> Table(const std::string& name) override {
    const auto found = std::ranges::find(names_, name);
    if (found == names_.end()) return absl::NotFoundError("it has no such table");
    return SideOfSketch({tables_, &(*tables_)[found - names_.begin()]});
  }

  absl::StatusOr<input::Schema> Open(const input::InputOptions& /*options*/,
                                     int /*threads*/) override {
    return absl::InvalidArgumentError(
        "it holds the sketches of a database's tables, so --query does not apply");
  }

 private:
  std::shared_ptr<const std::vector<DescribedSketch>> tables_;
  input::DatabaseOptions choice_;
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<Side> SideOfSketch(std::shared_ptr<const DescribedSketch> sketch) {
  return std::make_unique<SketchSide>(std::move(sketch));
}

std::unique_ptr<Side> SideOfSketches(std::vector<DescribedSketch> sketches,
                                     const input::DatabaseOptions& choice) {
  const auto all = std::make_shared<const std::vector<DescribedSketch>>(std::move(sketches));
  if (all->front().table) return std::make_unique<SketchedTables>(all, choice);
  return SideOfSketch({all, all->data()});
}

}  // namespace curvesum::verify
