#include "curvesum/cli/input/table/table_splitter.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/table/record_batch.h"
#include "curvesum/cli/input/table/row_reader.h"
#include "curvesum/cli/input/table/scanner.h"

namespace curvesum::cli {
namespace {

// The line with which pg_dump ends the data of a COPY.
constexpr std::string_view kEndMarker = "\\.";

absl::Status AfterEndMarker() {
  return absl::InvalidArgumentError(
      "text follows the line '\\.', which ends the data; cut the table out of the file");
}

class TableSplitter final : public Splitter {
 public:
  TableSplitter(const InputOptions& options, const TableHead& head, std::vector<Column> columns)
      : options_(options),
        dialect_(head.dialect),
        width_(head.names.size()),
        names_line_(head.names_line),
        columns_(std::move(columns)),
        scanner_(NewScanner()) {}

  size_t WholePart(std::string_view text) override {
    if (text.ends_with('\r')) text.remove_suffix(1);  // An LF may follow.
    size_t whole = 0;
    Scanner scanner = scanner_;
    for (size_t window = scanned_; window < text.size(); window += kMaskBytes) {
      scanner_ = scanner;  // The last window may yet grow, so the next call starts with it.
      scanned_ = window;
      const uint64_t ends = scanner.Next(text, window).line_ends;
      if (ends != 0) whole = window + std::bit_width(ends);
    }
    if (whole != 0) {
      scanner_ = NewScanner();
      scanned_ = 0;
    }
    return whole;
  }

  SplitResult Split(std::span<char> block, const ElementSink& sink) const override {
    const std::string_view text(block.data(), block.size());
    SplitResult result;
    RecordBatch batch(columns_, options_.table.empty_as_null, sink, result.counts);
    RowReader reader(text, dialect_);
    std::vector<std::string_view> cells(width_);
    std::string_view good = text;
    while (result.status.ok() && !reader.done() && !batch.sink_failed()) {
      const size_t count = reader.Next(cells);
      if (dialect_.format == Format::kPgText && reader.row() == kEndMarker) {
        (reader.done() ? result.if_more : result.status) = AfterEndMarker();
        good.remove_suffix(reader.after().size());
      } else if (absl::Status status = AddRow(reader, count, cells, batch); !status.ok()) {
        result.status = std::move(status);
        good = reader.before();
      }
    }
    result.lines = CountLines(good);
    result.counts.bare_empty_cells = reader.bare_empty_cells();
    result.counts.quoted_empty_cells = reader.quoted_empty_cells();
    const absl::Status& sunk = batch.Flush();
    result.bad_line = sunk.ok() && !result.status.ok();
    if (!sunk.ok()) result.status = sunk;  // It wins over a bad row, which came later.
    return result;
  }

 private:
  Scanner NewScanner() const { return {dialect_.format, dialect_.delimiter}; }

  // `cells` holds as many of the row's `count` cells as fit.
  absl::Status AddRow(RowReader& reader, size_t count, std::span<std::string_view> cells,
                      RecordBatch& batch) const {
    const std::string_view row = reader.row();
    if (row.size() > options_.max_element_bytes) return TooLong(options_);
    if (row.empty() && width_ != 1 && dialect_.format == Format::kCsv) return absl::OkStatus();
    if (options_.skip_blank && row.find_first_not_of(dialect_.delimiter) == std::string::npos) {
      return absl::OkStatus();
    }
    if (absl::Status status = reader.Decode(cells.first(std::min(count, width_))); !status.ok()) {
      return status;
    }
    if (count != width_) return WrongWidth(row, count);
    if (options_.skip_blank && std::ranges::all_of(cells, &std::string_view::empty)) {
      return absl::OkStatus();
    }
    return batch.Add(cells, row.size());
  }

  absl::Status WrongWidth(std::string_view row, size_t count) const {
    const std::string problem = absl::StrCat(count, count == 1 ? " cell" : " cells", ", but line ",
                                             names_line_, " has ", width_, "; ");
    if (row.empty()) return absl::InvalidArgumentError(problem + "--skip-blank drops empty lines");
    return absl::InvalidArgumentError(
        absl::StrCat(problem, "check --delimiter and the ",
                     dialect_.format == Format::kCsv ? "quoting" : "escapes", ", or if line ",
                     names_line_, " is a title, pass --skip-rows ", names_line_));
  }

  const InputOptions& options_;
  const Dialect dialect_;
  const size_t width_;
  const uint64_t names_line_;
  const std::vector<Column> columns_;

  // How far WholePart has come in a text that has no row end yet.
  Scanner scanner_;
  size_t scanned_ = 0;
};

}  // namespace

std::unique_ptr<Splitter> NewTableSplitter(const InputOptions& options, const TableHead& head,
                                           std::vector<Column> columns) {
  return std::make_unique<TableSplitter>(options, head, std::move(columns));
}

}  // namespace curvesum::cli
