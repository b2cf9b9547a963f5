#include "curvesum/verify/sides/sketch_side.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/catalogue.h"
#include "curvesum/verify/sides/source_side.h"

namespace curvesum::verify {
namespace {

class SketchSummariser final : public Summariser {
 public:
  explicit SketchSummariser(std::shared_ptr<const DescribedSketch> sketch)
      : sketch_(std::move(sketch)) {}

  absl::StatusOr<input::Schema> Open(const input::Flags& /*flags*/, int /*threads*/) override {
    return sketch_->schema.value_or(input::Schema());
  }

  absl::StatusOr<ScanResult> Scan(const ScanSettings& /*settings*/, Control& /*control*/) override {
    return ScanResult{sketch_->contents.sum.digest().ToString(), sketch_->contents.table.total()};
  }

  absl::StatusOr<sketch::CellTable> Cells(Partition partition, size_t cells,
                                          const sketch::CellTable* /*fold*/) override {
    if (partition.bits != 0 || cells > sketch_->contents.table.size())
      return absl::InvalidArgumentError("a sketch does not hold that");
    return sketch_->contents.table.Folded(cells);
  }

 private:
  std::shared_ptr<const DescribedSketch> sketch_;
};

class SketchedTables final : public TableLister {
 public:
  SketchedTables(std::shared_ptr<const std::vector<DescribedSketch>> tables,
                 input::InputOptions choice)
      : tables_(std::move(tables)), choice_(std::move(choice)) {
    for (const DescribedSketch& table : *tables_) {
      names_.push_back(table.table->name);
      by_name_.emplace(table.table->name, &table);
    }
  }

  absl::StatusOr<input::TableList> Tables() override {
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<size_t> chosen,
                              input::ChooseAmong(names_, choice_));
    const std::optional<input::Flags>& flags = tables_->front().flags;
    input::TableList list = {.narrow = flags && flags->is_on("narrow")};
    for (const size_t i : chosen) {
      const std::string& schema = (*tables_)[i].table->schema;
      list.tables.push_back(
          {names_[i], {}, input::FragmentFor(names_[i]), schema, !schema.empty()});
      for (const input::SourceColumn& column : (*tables_)[i].schema->columns)
        list.tables.back().columns.push_back(column.name);
    }
    return list;
  }

  absl::StatusOr<Side> Table(const std::string& name) override {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return absl::NotFoundError("it has no such table");
    return SideOfSketch({tables_, found->second});
  }

 private:
  std::shared_ptr<const std::vector<DescribedSketch>> tables_;
  input::InputOptions choice_;
  std::vector<std::string> names_;
  std::map<std::string, const DescribedSketch*> by_name_;
};

}  // namespace

Side SideOfSketch(std::shared_ptr<const DescribedSketch> sketch) {
  const sketch::Contents& contents = sketch->contents;
  StoredSketch stored = {contents.sum.suite(),       contents.sum.domain(),
                         contents.table.size(),      sketch->flags,
                         sketch->schema.has_value(), sketch->schema && sketch->schema->is_table};
  return {.summariser = std::make_shared<SketchSummariser>(std::move(sketch)),
          .sketch = std::move(stored)};
}

absl::StatusOr<Side> FindLocalSide(const std::string& name, input::FindOptions options,
                                   size_t most_cells) {
  options.file.spool = true;
  CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<input::Dataset> dataset,
                            input::Dataset::Find(name, options));
  CURVESUM_ASSIGN_OR_RETURN(std::vector<DescribedSketch> sketches,
                            ReadSketches(dataset->file(), most_cells));
  if (sketches.empty()) return SideOfDataset(std::move(dataset));
  const auto all = std::make_shared<const std::vector<DescribedSketch>>(std::move(sketches));
  if (!all->front().table) return SideOfSketch({all, all->data()});
  return Side{{input::DatasetInfo::Kind::kSketches},
              std::make_shared<SketchedTables>(all, options.flags.options())};
}

}  // namespace curvesum::verify
