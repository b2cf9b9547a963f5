// Reads an Arrow array whose type, offsets, views, indices and values are all arbitrary.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/type_names.h"
#include "curvesum/table/arrow/type.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/tests/input/arrow_data.h"

namespace curvesum::testing {
namespace {

std::string TakeBytes(std::string_view& input, size_t size) {
  std::string bytes(input.substr(0, size));
  input.remove_prefix(bytes.size());
  bytes.resize(size);
  return bytes;
}

// Offsets of any value but the last, which is the only statement of the buffer's size.
template <typename Offset>
void TakeOffsets(std::string_view& input, size_t slots, ArrowData& data) {
  const size_t size = TakeByte(input);
  std::vector<Offset> offsets(slots + 1, static_cast<Offset>(size));
  for (size_t i = 0; i < slots; ++i) offsets[i] = static_cast<Offset>(TakeByte(input)) - 8;
  data.buffers.emplace_back(BytesOf(offsets));
  data.buffers.emplace_back(TakeBytes(input, size));
}

size_t WidthOf(const table::ArrowType& type) {
  using enum table::Storage;
  switch (type.storage) {
    case kBool:
    case kInt8:
    case kUint8:
    case kBool8:
      return 1;
    case kInt16:
    case kUint16:
    case kFloat16:
      return 2;
    case kInt32:
    case kUint32:
    case kFloat32:
    case kDateDays:
    case kTime32:
    case kMonths:
      return 4;
    case kDecimal:
    case kFixedBytes:
      return type.width;
    case kViews:
    case kMonthDayNano:
      return 16;
    default:
      return 8;
  }
}

ArrowData TakeArray(std::string_view& input, int64_t length, int depth);

// A list, a struct, a map or runs, whose children have any length.
void TakeNested(std::string_view& input, size_t slots, int depth, ArrowData& data) {
  const std::string_view format = data.format;
  const size_t width = format.ends_with('L') ? 8 : 4;
  const size_t index_buffers =
      format.starts_with("+v")
          ? 2
          : static_cast<size_t>(format == "+l" || format == "+L" || format == "+m");
  for (size_t buffer = 0; buffer < index_buffers; ++buffer) {
    std::string& bytes = data.buffers.emplace_back().emplace();
    for (size_t i = 0; i <= slots; ++i)
      bytes += BytesOf<int64_t>({TakeByte(input) % 16 - 2}).substr(0, width);
  }
  if (format == "+r") data.buffers.clear();
  for (int count = format == "+s" || format == "+r" ? 2 : 1; count > 0 && depth > 0; --count) {
    data.children.push_back(TakeArray(input, TakeByte(input) % 16, depth - 1));
  }
}

// A format string up to a line end, and then buffers of the right sizes with any contents.
ArrowData TakeArray(std::string_view& input, int64_t length, int depth) {
  ArrowData data = {.format = TakeBytes(input, std::min(input.find('\n'), input.size())),
                    .length = length};
  TakeByte(input);
  const uint8_t bits = TakeByte(input);
  data.offset = bits & 7;
  const size_t slots = data.offset + length;
  data.buffers.emplace_back();
  if ((bits & 8) != 0) data.buffers[0] = TakeBytes(input, (slots + 7) / 8);
  if (data.format.starts_with('+')) {
    TakeNested(input, slots, depth, data);
    return data;
  }
  table::ArrowSchema schema = {};
  schema.format = data.format.c_str();
  const std::optional<table::ArrowType> type = table::ArrowType::Of(schema);
  if (!type || WidthOf(*type) > 256) return data;
  if (type->storage == table::Storage::kOffsets32) {
    TakeOffsets<int32_t>(input, slots, data);
  } else if (type->storage == table::Storage::kOffsets64) {
    TakeOffsets<int64_t>(input, slots, data);
  } else {
    data.buffers.emplace_back(TakeBytes(input, slots * WidthOf(*type)));
  }
  if (type->storage == table::Storage::kViews) {
    const int64_t size = TakeByte(input);
    data.buffers.emplace_back(TakeBytes(input, size));
    data.buffers.emplace_back(BytesOf<int64_t>({size}));
  }
  if (depth > 0 && (bits & 16) != 0) data.dictionary = {TakeArray(input, bits >> 5, 0)};
  return data;
}

}  // namespace

void Fuzz(std::string_view input) {
  const uint8_t bits = TakeByte(input);
  const int64_t rows = 1 + (bits & 7);
  const ArrowData column = TakeArray(input, rows, 3);
  ReadArrow(StreamOf({column}), {}).IgnoreError();

  ArrowData table = Table({column});
  table::ColumnChoice choice;
  const size_t type = bits >> 4;
  if (type < record::kTypeNames.size()) choice.types = {{"a", static_cast<ValueType>(type)}};
  input::ArrowOptions options = AllColumns(table, choice);
  options.empty_as_null = (bits & 8) != 0;
  const absl::StatusOr<std::vector<std::string>> whole = ReadArrow(StreamOf({table}), options);

  // Row by row, the table must give the same records or the same error.
  std::vector<ArrowData> pieces;
  for (table.length = 1; table.offset < rows; ++table.offset) pieces.push_back(table);
  CURVESUM_CHECK(ReadArrow(StreamOf(pieces), options) == whole);
  if (!whole.ok()) return;
  for (std::string_view record : *whole) {
    record::TakeField(record);
    CURVESUM_CHECK(record.empty());
  }
}

}  // namespace curvesum::testing
