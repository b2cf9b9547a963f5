#include "curvesum/input/formats/delimited/row_reader.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/formats/delimited/cell_decoding.h"
#include "curvesum/record/short_values.h"

namespace curvesum::input {
namespace {

// Calls work(is_null). There is nearly always one NULL text, which then stays in registers.
auto WithNullTest(std::span<const std::string> texts, auto work) {
  if (texts.size() == 1 && texts[0].empty())
    return work([](std::string_view cell) { return cell.empty(); });
  if (texts.size() == 1)
    return work(
        [only = std::string_view(texts[0])](std::string_view cell) { return cell == only; });
  return work([texts](std::string_view cell) { return std::ranges::count(texts, cell) != 0; });
}

}  // namespace

RowReader::RowReader(std::string_view text, const Dialect& dialect,
                     std::span<const uint64_t> cell_ends)
    : text_(text), dialect_(dialect), scanner_(dialect), cell_ends_(cell_ends) {}

void RowReader::NextRun() {
  for (place_count_ = 0; place_count_ == 0;) {
    const std::string_view run = text_.substr(run_end_, kRunBytes);
    run_start_ = std::exchange(run_end_, run_end_ + run.size());
    std::array<uint64_t, WindowsOf(kRunBytes)> scanned;
    if (cell_ends_.empty()) scanner_.Scan(run, scanned.data());
    const uint64_t* masks =
        cell_ends_.empty() ? scanned.data() : cell_ends_.data() + WindowsOf(run_start_);
    place_count_ = ActiveByteSearch().list_bits(masks, WindowsOf(run.size()), places_.data());
    if (run_end_ < text_.size()) continue;
    while (place_count_ > 0 && places_[place_count_ - 1] >= run.size()) --place_count_;
    places_[place_count_++] = static_cast<uint16_t>(run.size());
  }
}

size_t RowReader::Next(std::span<std::string_view> cells) {
  // Copies, which the stores to `cells` cannot alias.
  const char* const text_end = text_.data() + text_.size();
  const char delimiter = dialect_.delimiter;
  const char* const row = text_.data() + next_;
  const char* run = text_.data() + run_start_;
  size_t used = places_used_;
  size_t place_count = place_count_;

  const char* start = row;
  for (size_t count = 0;;) {
    if (used == place_count) [[unlikely]] {
      NextRun();
      run = text_.data() + run_start_;
      used = 0;
      place_count = place_count_;
    }
    const char* const end = run + places_[used++];
    if (count < cells.size()) cells[count] = {start, end};
    ++count;
    if (end != text_end && *end == delimiter) {
      start = end + 1;
      continue;
    }
    row_ = {row, end};
    const bool crlf = text_end - end >= 2 && end[0] == '\r' && end[1] == '\n';
    next_ = end - text_.data() + (crlf ? 2 : 1);
    places_used_ = used;
    return count;
  }
}

// decode(cell, empty_cells) turns a cell into its value, or returns false if it is not usual.
template <typename Decoder>
size_t RowReader::TakeUsualRows(size_t width, size_t most, std::string_view* cells,
                                uint64_t* offsets, Decoder decode) {
  const char* const text = text_.data();
  const char* const run = text + run_start_;
  const char delimiter = dialect_.delimiter;
  const uint16_t* places = places_.data() + places_used_;
  const char* row = text + next_;
  size_t rows = 0;
  for (; rows < most; ++rows, places += width, cells += width) {
    const char* start = row;
    uint64_t empty_cells = 0;
    size_t count = 0;
    for (bool more = true; more && count < width; ++count) {
      const char* const end = run + places[count];
      std::string_view cell(start, end);
      if (!decode(cell, empty_cells)) [[unlikely]]
        break;
      cells[count] = cell;
      more = *end == delimiter;
      start = end + 1;
    }
    if (count < width || start[-1] == delimiter) break;
    const std::string_view line_end(start - 1, start[-1] == '\r' && *start == '\n' ? 2 : 1);
    if (!dialect_.line_end.empty() && line_end != dialect_.line_end) break;
    offsets[rows] = row - text;
    bare_empty_cells_ += empty_cells;
    row = line_end.data() + line_end.size();
  }
  places_used_ += rows * width;
  next_ = row - text;
  return rows;
}

size_t RowReader::NextUsualRows(size_t width, std::span<std::string_view> cells,
                                std::span<uint64_t> offsets) {
  // Without the last two places, the byte after each is in the text.
  const size_t usable = std::max(place_count_, places_used_ + 2) - places_used_ - 2;
  const size_t most = std::min(offsets.size(), std::min(usable, cells.size()) / width);
  if (most == 0 || next_ < run_start_ || dialect_.escape) return 0;
  const auto take = [&](auto decode) {
    return TakeUsualRows(width, most, cells.data(), offsets.data(), decode);
  };
  if (dialect_.format == Format::kCsv) {
    if (!unescaped_.Reserve(kRunBytes)) return 0;
    char* out = unescaped_.data();
    return WithNullTest(dialect_.null, [&](auto is_null) {
      return take([this, &out, is_null](std::string_view& cell, uint64_t& empty_cells) {
        if (*cell.data() == '"') [[unlikely]]
          return cell.size() > 2 && Unquote(cell, out, padded_) == Fault::kNone;
        empty_cells += cell.empty() ? 1 : 0;
        cell = record::Unless(is_null(cell), cell);
        return true;
      });
    });
  }
  const char* const run_end = text_.data() + run_end_;
  const auto backslash_from = [run_end](const char* start) {
    const std::string_view rest(start, run_end);
    return start + std::min(rest.find('\\'), rest.size());
  };
  return WithNullTest(dialect_.null, [&](auto is_null) {
    return take([&, backslash = backslash_from(text_.data() + next_)](
                    std::string_view& cell, uint64_t& /*empty_cells*/) mutable {
      const bool null = is_null(cell);
      if (const char* const end = cell.data() + cell.size(); backslash < end) {
        if (!null || cell == kEndMarker) return false;
        backslash = backslash_from(end);
      }
      cell = record::Unless(null, cell);
      return true;
    });
  });
}

absl::Status RowReader::Decode(std::span<std::string_view> cells) {
  if (!unescaped_.Reserve(row_.size())) return OutOfMemory();
  return dialect_.format == Format::kCsv ? DecodeCsv(cells) : DecodeEscaped(cells);
}

absl::Status RowReader::DecodeCsv(std::span<std::string_view> cells) {
  return WithNullTest(dialect_.null, [this, cells](auto is_null) {
    char* out = unescaped_.data();
    for (std::string_view& cell : cells) {
      if (cell.starts_with('"')) {
        const Fault fault = dialect_.escape ? UnquoteWithEscapes(cell, out, *dialect_.escape)
                                            : Unquote(cell, out, padded_);
        if (fault != Fault::kNone) return Explain(fault, &cell - cells.data());
        if (cell.empty()) ++quoted_empty_cells_;
      } else {
        if (cell.empty()) ++bare_empty_cells_;
        if (is_null(cell)) cell = {};
      }
    }
    return absl::OkStatus();
  });
}

absl::Status RowReader::DecodeEscaped(std::span<std::string_view> cells) {
  return WithNullTest(dialect_.null, [this, cells](auto is_null) {
    const bool escapes = row_.find('\\') != std::string_view::npos;
    char* out = unescaped_.data();
    for (std::string_view& cell : cells) {
      if (is_null(cell)) {
        cell = {};
      } else if (const Fault fault = escapes ? Unescape(cell, out, dialect_) : Fault::kNone;
                 fault != Fault::kNone) {
        return Explain(fault, &cell - cells.data());
      }
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<std::string>> CellsOfRow(std::string_view text, const Dialect& dialect) {
  std::vector<std::string_view> cells(RowReader(text, dialect).Next({}));
  RowReader reader(text, dialect);
  reader.Next(cells);
  if (!reader.done()) return absl::InvalidArgumentError("more than one row");
  if (absl::Status status = reader.Decode(cells); !status.ok()) return status;
  return std::vector<std::string>(cells.begin(), cells.end());
}

}  // namespace curvesum::input
