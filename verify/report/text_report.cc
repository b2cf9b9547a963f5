#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/type_names.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/report/cell_text.h"
#include "curvesum/verify/report/not_compared.h"
#include "curvesum/verify/report/reports.h"
#include "curvesum/verify/report/tables_verdict.h"

namespace curvesum::verify {
namespace {

using Rows = DiffResult::Rows;

constexpr size_t kMostListed = 30;  // Cells of a row, columns and findings.
constexpr std::array<std::string_view, 2> kSideColours = {"\x1b[31m", "\x1b[32m"};
constexpr std::string_view kChangeColour = "\x1b[33m";
constexpr std::string_view kFaint = "\x1b[2m";

std::string Joined(std::vector<std::string> parts, std::string_view separator) {
  if (parts.size() > kMostListed) {
    parts[kMostListed - 1] =
        absl::StrCat("and ", ShowCount(parts.size() - kMostListed + 1), " more");
    parts.resize(kMostListed);
  }
  return absl::StrJoin(parts, separator);
}

// As "line 5", "rows 5, 9 and 7 more" or "a.csv line 5, b.csv line 2".
std::string LinesOf(const Occurrences& occurrences, const input::Origins& meaning) {
  const std::string_view unit = meaning.unit == input::Origins::Unit::kRow ? "row" : "line";
  std::vector<std::string> listed;
  for (const uint64_t origin : occurrences.origins) {
    if (origin == 0) break;
    const std::string* file = meaning.FileOf(origin);
    listed.push_back(
        absl::StrCat(file != nullptr ? absl::StrCat(Printable(*file), " ", unit, " ") : "",
                     input::Origins::NumberOf(origin)));
  }
  if (listed.empty()) return "";
  std::string text =
      meaning.files.empty() ? absl::StrCat(unit, occurrences.copies == 1 ? " " : "s ") : "";
  text += absl::StrJoin(listed, ", ");
  if (listed.size() < occurrences.copies)
    absl::StrAppend(&text, " and ", ShowCount(occurrences.copies - listed.size()), " more");
  return text;
}

std::string_view NounFor(const DiffResult& result) {
  if (result.schema.is_table) return "row";
  return result.of_lines ? "line" : "element";
}

// What a comparison of only the common columns has shown.
std::string VerdictOnCommonColumns(const DiffResult& result) {
  const size_t common = result.schema.columns.size();
  const size_t others = result.sides[0].only_columns.size() + result.sides[1].only_columns.size();
  return absl::StrCat(result.rows_differ() ? "These are all the differences" : "The rows are equal",
                      result.within_tolerance == 0 ? "" : ", but for the tolerance,", " in the ",
                      Counted(common, "common column"), ". The values of the ",
                      Counted(others, "column"), " that only one side has were not compared.");
}

std::string OutcomeBeyondTolerance(const DiffResult& result) {
  if (!result.error.empty()) return "could not be compared";
  if (result.table && result.table->only_side)
    return absl::StrCat("only the ", kSideNames[*result.table->only_side], " has this table");
  if (result.rows == Rows::kNotCompared) {
    return result.schema.columns.empty()
               ? "different: with no column in common, the rows were not compared"
               : "different: a sketch cannot leave a column out, so the rows were not compared";
  }
  if (result.rows == Rows::kEstimated)
    return absl::StrCat("different, with about ", ShowCount(result.estimate), " on only one side");
  if (!result.rows_differ()) {
    if (result.columns_differ()) return "equal in the common columns";
    if (result.notes_differ) return "equal rows, but the schemas differ";
    return result.schema.is_table ? "same" : "same, in any order";
  }
  const uint64_t changed = result.changed.value_or(0);
  std::vector<std::string> parts;
  if (changed != 0) parts.push_back(ShowCount(changed) + " changed");
  for (const size_t side : {0, 1}) {
    const uint64_t only = result.sides[side].only - changed;
    if (only != 0) parts.push_back(absl::StrCat(ShowCount(only), " only ", kSideNames[side]));
  }
  return absl::StrJoin(parts, ", ");
}

// What follows the number of rows.
std::string Outcome(const DiffResult& result) {
  std::string outcome = OutcomeBeyondTolerance(result);
  if (!result.error.empty()) return outcome;
  if (result.within_tolerance != 0)
    absl::StrAppend(&outcome, result.rows_differ() ? ", " : ", with ",
                    ShowCount(result.within_tolerance), " within tolerance");
  if (result.live && result.live->undecided != 0)
    absl::StrAppend(&outcome, "; ", ShowCount(result.live->undecided), " undecided");
  if (result.live && result.live->settled != 0)
    absl::StrAppend(&outcome, "; ", ShowCount(result.live->settled), " in flight settled");
  return outcome;
}

std::string LineOfChangedColumns(const DiffResult& result) {
  std::vector<std::string> counts;
  for (const auto& [name, rows] : ChangedColumns(result))
    counts.push_back(absl::StrCat(ShowName(name), " ", ShowCount(rows)));
  if (counts.empty()) return "";
  return absl::StrCat("Changed rows by column",
                      result.changed ? "" : ", in a sample of " + ShowCount(result.pairs_counted),
                      ": ", Joined(counts, "; "));
}

// A table's name, the left side's rows and the outcome, in columns.
std::string LineOfTable(const DiffResult& result) {
  constexpr size_t kWidestName = 40;
  const int64_t rows = result.sides[0].elements;
  const std::string_view unit = rows == 1 ? "row" : "rows";
  const bool counted = result.rows != Rows::kNotCompared;
  return absl::StrFormat("%-*s  %9s %-4s  %s\n", std::min(result.table->longest_name, kWidestName),
                         ShowName(result.table->name),
                         counted ? ShowCount(std::max<int64_t>(rows, 0)) : "", counted ? unit : "",
                         Outcome(result));
}

class TextReport final : public DiffListener {
 public:
  TextReport(Printer print, bool colour, bool quiet)
      : print_(std::move(print)), colour_(colour), quiet_(quiet) {}

  absl::Status Begin(const DiffResult& result) override {
    result_ = &result;
    if (quiet_ && result.is_unremarkable()) return absl::OkStatus();
    order_.resize(result.schema.columns.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](size_t i) {
      return std::pair(std::ranges::find(result.key, i), result.schema.columns[i].position);
    });
    const std::string_view indent = result.table ? "  " : "";
    std::string text;
    if (const std::string line = PairedNames(result); !line.empty())
      absl::StrAppend(&text, indent, line, "\n");
    for (const size_t side : {0, 1}) {
      const std::string line = ColumnsOnlyOn(result, side);
      if (!line.empty()) absl::StrAppend(&text, indent, Painted(kSideColours[side], line), "\n");
    }
    for (const size_t side : {0, 1}) {
      std::vector<std::string> types;
      for (const auto& [name, type] : result.sides[side].carried_types)
        types.push_back(absl::StrCat(ShowName(name), " as ", record::NameOf(type)));
      if (!types.empty())
        absl::StrAppend(&text, indent, "types applied to the ", kSideNames[side], ": ",
                        Joined(types, ", "), "\n");
    }
    if (!result.table) text += NotCompared();
    return print_(result.table ? LineOfTable(result) + text
                               : absl::StrCat(text, Overview(result), "\n"));
  }

  absl::Status Show(const Change& change) override {
    if (change[0] != nullptr && change[1] != nullptr)
      return print_(ChangedRow(*change[0], *change[1]));
    const size_t side = change[0] != nullptr ? 0 : 1;
    const DifferingRow& row = *change[side];
    return print_(absl::StrCat(
        "  ", Painted(kSideColours[side], absl::StrCat(side == 0 ? "- " : "+ ", WholeRow(row))),
        Note(PlaceOf(row, side)), Note(row.undecided ? "undecided" : ""), "\n"));
  }

  absl::Status End() override {
    const DiffResult& result = *result_;
    const std::string indent = result.table ? "  " : "";
    std::vector<std::string> findings;
    for (const Finding& finding : result.findings) {
      if (finding.cause.empty()) continue;
      findings.push_back(Explanation(finding, result.pairs_examined) +
                         ConfigAdvice(finding, indent));
    }
    std::string text;
    const auto add = [&](std::string_view before, const std::string& lines) {
      if (!lines.empty()) absl::StrAppend(&text, before, lines, "\n");
    };
    add(indent, LineOfChangedColumns(result));
    add(indent, Joined(findings, "\n" + indent));
    for (const verify::Note& note : result.notes) add(indent + "note: ", Printable(note.text));
    for (const std::string& remark : LiveRemarks(result)) add(indent, remark);
    add(indent, Printable(result.error));
    if (!result.table || !result.complete() || result.columns_differ()) add(indent, Verdict());
    if (result.table) add("", tables_.Add(result));
    being_written_ |= result.being_written;
    if (!result.table || result.table->is_last())
      add("", absl::StrJoin(ClosingRemarks(result, being_written_), "\n"));
    return print_(text);
  }

 private:
  std::string Painted(std::string_view colour, std::string_view text) const {
    return colour_ ? absl::StrCat(colour, text, "\x1b[0m") : std::string(text);
  }

  std::string NotCompared() const {
    const std::string line = NotComparedLine(result_->not_compared);
    return line.empty() ? "" : line + "\n";
  }

  std::string Note(std::string_view text) const {
    return text.empty() ? "" : "  " + Painted(kFaint, absl::StrCat("(", text, ")"));
  }

  std::string PlaceOf(const DifferingRow& row, size_t side) const {
    const std::string times = row.count == 1 ? "" : ShowCount(row.count) + " times";
    const std::string lines = LinesOf(row.occurrences, result_->sides[side].origins);
    if (!row.element || row.count == row.occurrences.copies)
      return absl::StrCat(times, times.empty() || lines.empty() ? "" : ", ", lines);
    return absl::StrCat(ShowCount(row.count), " of the ", ShowCount(row.occurrences.copies),
                        lines.empty() ? " copies" : " on ", lines);
  }

  std::string PlacesOf(const DifferingRow& left, const DifferingRow& right) const {
    const std::string from = PlaceOf(left, 0);
    const std::string to = PlaceOf(right, 1);
    if (from.empty() == to.empty()) return from.empty() ? "" : absl::StrCat(from, " -> ", to);
    return absl::StrCat(kSideNames[from.empty() ? 1 : 0], ": ", from, to);
  }

  std::string Named(size_t column, std::string_view after) const {
    return absl::StrCat(ShowName(result_->schema.columns[column].name), after);
  }

  std::string Cell(size_t column, std::optional<std::string_view> cell, size_t focus = 0) const {
    const bool bytes = result_->schema.columns[column].type() == ValueType::kHex;
    return bytes ? ShowBytes(cell, focus) : ShowCell(cell, focus);
  }

  std::string WholeRow(const DifferingRow& row) const {
    if (!row.element) return "fingerprint " + absl::BytesToHexString(row.fingerprint.bytes());
    if (order_.empty()) return ShowCell(row.element, row.focus);
    const record::Cells cells = record::CellsOf(*row.element);
    std::vector<std::string> parts;
    parts.reserve(order_.size());
    for (const size_t column : order_)
      parts.push_back(Named(column, "=") + Cell(column, cells[column]));
    return Joined(parts, "  ");
  }

  // The key, or else the first cell that is the same, and then the cells that changed.
  std::string ChangedRow(const DifferingRow& left, const DifferingRow& right) const {
    const record::Cells a = record::CellsOf(*left.element);
    const record::Cells b = record::CellsOf(*right.element);
    std::vector<std::string> parts;
    std::vector<std::string> changed;
    for (const size_t column : order_) {
      if (a[column] != b[column]) {
        const size_t focus = FirstDifference(a[column], b[column]);
        changed.push_back(absl::StrCat(
            Named(column, ": "), Painted(kSideColours[0], Cell(column, a[column], focus)), " -> ",
            Painted(kSideColours[1], Cell(column, b[column], focus))));
      } else if (result_->key.empty() ? parts.empty()
                                      : std::ranges::count(result_->key, column) != 0) {
        parts.push_back(Named(column, "=") + Cell(column, a[column]));
      }
    }
    parts.insert(parts.end(), changed.begin(), changed.end());
    return absl::StrCat("  ", Painted(kChangeColour, "~"), " ", Joined(parts, "  "),
                        Note(PlacesOf(left, right)),
                        Note(left.undecided || right.undecided ? "undecided" : ""), "\n");
  }

  std::string Verdict() const {
    const DiffResult& result = *result_;
    if (result.rows == Rows::kNotCompared || (!result.rows_differ() && !result.columns_differ()))
      return "";
    if (result.rows == Rows::kEstimated) {
      return absl::StrCat("No rows are listed, since a sketch holds only about ",
                          ShowCount(result.capacity),
                          " that differ. Make it again with a larger --capacity.");
    }
    if (result.all_shown && result.live && result.live->undecided != 0)
      return "No other row differs: the digests confirm it.";
    if (result.all_shown)
      return result.columns_differ() ? VerdictOnCommonColumns(result)
                                     : AllShown(result.within_tolerance);
    return absl::StrCat("The digests confirm the counts, but --limit left ",
                        result.shown == 0 ? "all" : "some", " of the differences out.");
  }

  Printer print_;
  bool colour_;
  bool quiet_;
  const DiffResult* result_ = nullptr;
  TablesVerdict tables_;
  bool being_written_ = false;
  std::vector<size_t>
      order_;  // Of the columns: the key, and then the others as the source has them.
};

}  // namespace

std::unique_ptr<DiffListener> NewTextReport(Printer print, bool colour, bool quiet) {
  return std::make_unique<TextReport>(std::move(print), colour, quiet);
}

std::string PairedNames(const DiffResult& result) {
  std::vector<std::string> pairs;
  if (result.table && !result.table->right_name.empty())
    pairs.push_back(absl::StrCat("table ", ShowName(result.table->name), " = ",
                                 ShowName(result.table->right_name)));
  for (const auto& [left, right] : result.paired_columns)
    pairs.push_back(absl::StrCat(ShowName(left), " = ", ShowName(right)));
  return pairs.empty() ? "" : "names paired: " + Joined(pairs, ", ");
}

std::string ColumnsOnlyOn(const DiffResult& result, size_t side) {
  std::vector<std::string> names;
  for (const std::string& name : result.sides[side].only_columns) names.push_back(ShowName(name));
  return names.empty() ? ""
                       : absl::StrCat("columns only ", kSideNames[side], ": ", Joined(names, ", "));
}

std::string Overview(const DiffResult& result) {
  if (result.rows == Rows::kNotCompared) return Outcome(result);
  const auto& [left, right] = result.sides;
  std::string text = Counted(std::max<int64_t>(left.elements, 0), NounFor(result));
  if (right.elements != left.elements)
    absl::StrAppend(&text, " left, ", ShowCount(std::max<int64_t>(right.elements, 0)), " right");
  return absl::StrCat(text, ": ", Outcome(result));
}

std::vector<std::string> LiveRemarks(const DiffResult& result) {
  std::vector<std::string> remarks;
  if (!result.live) return remarks;
  if (const uint64_t count = result.live->undecided; count != 0)
    remarks.push_back(absl::StrCat(Counted(count, "row"), count == 1 ? " is" : " are",
                                   " undecided, since ", result.live->cause, "."));
  if (result.live->waited_seconds != 0) {
    remarks.push_back(
        absl::StrCat("No position in a log shows that the right side follows the left, so a row "
                     "counts as different once it has "
                     "stayed so for ",
                     result.live->waited_seconds, " s (--settle)."));
  }
  return remarks;
}

std::vector<std::string> ClosingRemarks(const DiffResult& last, bool being_written) {
  std::vector<std::string> remarks;
  if (being_written)
    remarks.emplace_back(
        "A server was written to meanwhile, so rows may only be in flight. To tell those from "
        "damage, pass --live.");
  if (const std::optional<ScriptTotals>& script = last.script) {
    remarks.push_back(absl::StrCat(
        "Wrote ", Quoted(script->file), ", which inserts ", Counted(script->inserts, "row"),
        ", updates ", ShowCount(script->updates), " and deletes ", ShowCount(script->deletes),
        script->omits_undecided ? ". It leaves the undecided rows alone." : "."));
    remarks.back() = Printable(remarks.back());
  }
  return remarks;
}

std::vector<std::pair<std::string, uint64_t>> ChangedColumns(const DiffResult& result) {
  std::vector<size_t> order;
  for (size_t i = 0; i < result.changed_by_column.size(); ++i)
    if (result.changed_by_column[i] != 0) order.push_back(i);
  std::ranges::sort(order, {}, [&](size_t i) {
    return std::tuple(UINT64_MAX - result.changed_by_column[i], result.schema.columns[i].position,
                      i);
  });
  std::vector<std::pair<std::string, uint64_t>> columns;
  columns.reserve(order.size());
  for (const size_t i : order)
    columns.emplace_back(result.schema.columns[i].name, result.changed_by_column[i]);
  return columns;
}

std::string ConfigAdvice(const Finding& finding, std::string_view indent) {
  if (finding.config.empty()) return "";
  std::string text =
      absl::StrCat("\n", indent, finding.flags.empty() ? "Put" : "With that, put",
                   " this at the top of a config file, or its last key in that section if there is "
                   "one, since as a flag it would change other tables:");
  for (const std::string& line : finding.config) absl::StrAppend(&text, "\n", indent, "  ", line);
  return text;
}

std::string Explanation(const Finding& finding, uint64_t pairs_examined) {
  std::string text =
      absl::StrCat("Column ", ShowName(finding.column), " differs in ", ShowCount(finding.pairs),
                   " of ", Counted(pairs_examined, "pair"));
  absl::StrAppend(&text, finding.cause.empty() ? "" : ": ", Printable(finding.cause),
                  finding.flags.empty() ? "." : ". Try");
  for (const std::string& argument : finding.flags)
    absl::StrAppend(&text, " ", ShowArgument(argument));
  return text;
}

}  // namespace curvesum::verify
