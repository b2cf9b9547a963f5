#include "curvesum/cli/input/table/columns.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace curvesum::cli {
namespace {

using internal::NormalizeName;

constexpr size_t kShownNames = 20;
constexpr size_t kShownBytes = 60;

std::string List(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), kShownNames))) {
    absl::StrAppend(&list, list.empty() ? "'" : ", '", name.substr(0, kShownBytes), "'");
  }
  return names.size() > kShownNames ? list + ", ..." : list;
}

class Chooser {
 public:
  explicit Chooser(const TableHead& head) : head_(head), cells_(head.names.size()) {
    for (size_t i = 0; i < cells_.size(); ++i) by_name_[NormalizeName(head.names[i])].push_back(i);
  }

  absl::StatusOr<std::vector<Column>> Choose(const TableOptions& options) {
    for (const auto& [from, to] : options.rename) Set("--rename", from, &Cell::new_name, to);
    std::map<std::string, std::vector<size_t>> renamed;
    for (size_t i = 0; i < cells_.size(); ++i) renamed[NormalizeName(NameOf(i))].push_back(i);
    renamed.merge(by_name_);  // An old name stays unless a new one has taken it.
    by_name_ = std::move(renamed);

    for (const std::string& name : options.columns) Set("--columns", name, &Cell::listed, true);
    for (const std::string& name : options.exclude_columns) {
      Set("--exclude-columns", name, &Cell::excluded, true);
    }
    for (const auto& [name, type] : options.type) Set("--type", name, &Cell::type, type);
    if (!error_.ok()) return error_;

    std::vector<size_t> chosen;
    for (size_t i = 0; i < cells_.size(); ++i) {
      if ((options.columns.empty() || cells_[i].listed) && !cells_[i].excluded) chosen.push_back(i);
    }
    return LayOut(chosen);
  }

 private:
  // What the flags say of one column of the file.
  struct Cell {
    std::optional<std::string> new_name;
    std::optional<bool> listed;
    std::optional<bool> excluded;
    std::optional<ValueType> type;
  };

  std::string NameOf(size_t cell) const {
    return cells_[cell].new_name.value_or(head_.names[cell]);
  }

  template <typename Value>
  void Set(std::string_view flag, const std::string& name, std::optional<Value> Cell::* member,
           const Value& value) {
    if (!error_.ok()) return;
    const auto found = by_name_.find(NormalizeName(name));
    if (found == by_name_.end()) {
      error_ = absl::InvalidArgumentError(absl::StrCat(
          flag, " names '", name, "', which is not among the columns: ", List(head_.names),
          "; if this line is a title, pass --skip-rows ", head_.names_line));
      return;
    }
    for (const size_t cell : found->second) {
      std::optional<Value>& setting = cells_[cell].*member;
      if (setting.value_or(value) != value) {
        error_ = absl::InvalidArgumentError(
            absl::StrCat(flag, " is given twice for the column '", name, "'"));
      }
      setting = value;
    }
  }

  absl::StatusOr<std::vector<Column>> LayOut(std::span<const size_t> chosen) const {
    if (chosen.empty()) return absl::InvalidArgumentError("--exclude-columns leaves no column");
    std::vector<std::string> names;
    for (const size_t cell : chosen) {
      if (!NormalizeName(names.emplace_back(NameOf(cell))).empty()) continue;
      return absl::InvalidArgumentError(
          absl::StrCat("column ", cell + 1, " has no name; if this line is a title, pass ",
                       "--skip-rows ", head_.names_line, "; if the column is an index or padding, ",
                       "pass --exclude-columns '', or name it with --rename =NAME"));
    }
    absl::StatusOr<std::vector<internal::FieldWriter>> fields = internal::LayOutRecord(names);
    if (!fields.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(
          fields.status().message(), "; leave both out with --exclude-columns, or number the ",
          "columns with --no-header --skip-rows ", head_.names_line));
    }
    std::vector<Column> columns;
    for (internal::FieldWriter& field : *fields) {
      const size_t cell = chosen[field.column()];
      columns.push_back({std::move(field), cell, cells_[cell].type.value_or(ValueType::kText)});
    }
    return columns;
  }

  const TableHead& head_;
  std::vector<Cell> cells_;
  std::map<std::string, std::vector<size_t>> by_name_;
  absl::Status error_;
};

}  // namespace

absl::StatusOr<std::vector<Column>> ChooseColumns(const TableHead& head,
                                                  const TableOptions& options) {
  if (head.names.empty()) return std::vector<Column>();
  return Chooser(head).Choose(options);
}

}  // namespace curvesum::cli
