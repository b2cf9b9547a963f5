#ifndef CURVESUM_PYTHON_NATIVE_COLLECTOR_H_
#define CURVESUM_PYTHON_NATIVE_COLLECTOR_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/text.h"
#include "curvesum/python/native/binding.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/report/not_compared.h"
#include "curvesum/verify/report/reports.h"

namespace curvesum::python {

inline nb::list ListOf(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(InKeywords(nb::cast(Printable(text))));
  return list;
}

// Keeps what a diff shows, without the GIL, until Python can take it.
class Collector final : public verify::DiffListener {
 public:
  absl::Status Begin(const verify::DiffResult& result) override {
    current_ = &result;
    tables_.emplace_back();
    return summary_report_->Begin(result);
  }

  absl::Status Show(const verify::Change& change) override {
    Table& table = tables_.back();
    const bool paired = change[0] != nullptr && change[1] != nullptr;
    for (const size_t side : {0, 1}) {
      if (change[side] == nullptr) continue;
      Row& kept = table.rows[side].emplace_back(Row{*change[side], paired ? table.pairs + 1 : 0});
      kept.row.exact = kept.row.twin = {};
      if (kept.row.element) kept.row.element = elements_.emplace_back(*kept.row.element);
    }
    table.pairs += paired ? 1 : 0;
    return absl::OkStatus();
  }

  absl::Status End() override {
    tables_.back().result = *current_;
    return summary_report_->End();
  }

  // For each table: the JSON of its summary, its sentences, its warnings, its columns, and each
  // side's rows.
  nb::list Results() const {
    nb::list results;
    for (const Table& table : tables_) {
      const verify::DiffResult& result = table.result;
      nb::list columns;
      for (const input::SourceColumn& column : result.schema.columns)
        columns.append(nb::make_tuple(ToBytes(column.name), column.position));
      std::vector<std::string> sentences = {
          PairedNames(result), ColumnsOnlyOn(result, 0), ColumnsOnlyOn(result, 1),
          verify::NotComparedLine(result.not_compared), Overview(result)};
      for (const verify::Note& note : result.notes)
        sentences.push_back("note: " + Printable(note.text));
      for (const std::vector<std::string>& remarks :
           {LiveRemarks(result),
            {Printable(result.error)},
            ClosingRemarks(result, result.being_written)}) {
        for (const std::string& remark : remarks)
          sentences.push_back(nb::cast<std::string>(InKeywords(nb::cast(remark))));
      }
      std::erase(sentences, "");
      nb::list lines = nb::cast<nb::list>(nb::cast(sentences));
      for (verify::Finding finding : result.findings) {
        finding.flags.clear();  // Python takes them from the summary, to spell them its own way.
        finding.cause = nb::cast<std::string>(InKeywords(nb::cast(Printable(finding.cause))));
        lines.append(Explanation(finding, result.pairs_examined) + ConfigAdvice(finding, ""));
      }
      results.append(nb::make_tuple(table.summary, lines, ListOf(result.warnings), columns,
                                    Rows(table, 0), Rows(table, 1)));
    }
    return results;
  }

 private:
  struct Row {
    verify::DifferingRow row;
    uint64_t pair;
  };
  struct Table {
    verify::DiffResult result;
    std::array<std::vector<Row>, 2> rows;
    uint64_t pairs = 0;
    std::string summary;
  };

  // For each row a list: its count, line, pair, fingerprint, file and state, and then its cells or
  // its element.
  static nb::list Rows(const Table& table, size_t side) {
    const size_t width = table.result.schema.columns.size();
    nb::list rows;
    for (const auto& [row, pair] : table.rows[side]) {
      nb::list values;
      values.append(row.count);
      for (const uint64_t number : {input::Origins::NumberOf(row.occurrences.origins[0]), pair})
        values.append(number != 0 ? std::optional(number) : std::nullopt);
      values.append(ToBytes(row.fingerprint.bytes()));
      const std::string* file = table.result.sides[side].origins.FileOf(row.occurrences.origins[0]);
      values.append(file != nullptr ? std::optional(Printable(*file)) : std::nullopt);
      values.append(!table.result.live
                        ? std::nullopt
                        : std::optional<std::string>(row.undecided ? "undecided" : "different"));
      record::Cells cells(std::max<size_t>(width, 1));
      if (row.element)
        cells = width == 0 ? record::Cells{row.element} : record::CellsOf(*row.element);
      for (const std::optional<std::string_view>& cell : cells)
        values.append(cell ? nb::object(ToBytes(*cell)) : nb::none());
      rows.append(values);
    }
    return rows;
  }

  const verify::DiffResult* current_ = nullptr;
  std::deque<Table> tables_;
  std::deque<std::string> elements_;
  std::unique_ptr<verify::DiffListener> summary_report_ =
      verify::NewJsonReport([this](std::string_view line) {
        tables_.back().summary = line;
        return absl::OkStatus();
      });
};

}  // namespace curvesum::python

#endif  // CURVESUM_PYTHON_NATIVE_COLLECTOR_H_
