#include "curvesum/table/arrow/cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/record/clock.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::table {
namespace {

constexpr int64_t kMillisecondsPerDay = 1000 * record::kSecondsPerDay;
constexpr int64_t kBillion = 1'000'000'000;
constexpr int64_t kJulianDayOf1970 = 2'440'588;

// For the four kinds of timestamp.
int64_t TicksPerSecond(Storage storage) {
  constexpr std::array<int64_t, 4> kTicks = {1, 1'000, 1'000'000, kBillion};
  return kTicks[static_cast<size_t>(storage) - static_cast<size_t>(Storage::kSeconds)];
}

const char* BufferOf(const ArrowArray& array, int64_t i) {
  return static_cast<const char*>(array.buffers[i]);
}

bool HasBuffersOf(Storage storage, int width, const ArrowArray& array) {
  if (!HasSaneExtent(array)) return false;
  // The type has no buffer, but Polars gives it one.
  if (storage == Storage::kNull) return true;
  const bool bare = storage == Storage::kStruct || storage == Storage::kFixedList;
  const bool sizes = storage == Storage::kListViews32 || storage == Storage::kListViews64;
  const bool offsets = storage == Storage::kOffsets32 || storage == Storage::kOffsets64;
  const int buffers = 2 + (offsets || sizes ? 1 : 0) - (bare ? 1 : 0);
  if (storage == Storage::kViews ? array.n_buffers < 3 : array.n_buffers != buffers) return false;
  const bool empty = bare || array.length == 0 || (storage == Storage::kFixedBytes && width == 0);
  return (array.null_count <= 0 || array.buffers[0] != nullptr) &&
         (empty || (array.buffers[1] != nullptr && (!sizes || array.buffers[2] != nullptr)));
}

absl::Status Mismatch() {
  return absl::InvalidArgumentError("the Arrow array does not match its type or its length");
}

// Whole seconds, and the nanoseconds after them.
std::pair<int64_t, uint32_t> Split(int64_t ticks, int64_t per_second) {
  const int64_t borrow = ticks % per_second < 0 ? 1 : 0;
  const int64_t fraction = ticks % per_second + borrow * per_second;
  return {ticks / per_second - borrow, fraction * (kBillion / per_second)};
}

char* SpellSpan(int64_t months, int64_t days, int64_t ticks, int64_t per_second, char* out) {
  const auto [seconds, nanoseconds] = Split(ticks, per_second);
  return record::SpellInterval(months, days * record::kSecondsPerDay + seconds, nanoseconds, out);
}

float FromHalf(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  float size = fraction == 0 ? INFINITY : NAN;
  if (exponent != 31) {
    size = std::ldexp(static_cast<float>(fraction + (exponent == 0 ? 0 : 1024)),
                      std::max(exponent, 1) - 25);
  }
  return bits >> 15 != 0 ? -size : size;
}

template <int64_t kPerSecond>
char* SpellTicks(int64_t ticks, char* out) {
  if (kPerSecond < kBillion && (ticks == INT64_MAX || ticks == -INT64_MAX))
    return record::Append(record::SpellEndOfTime(ticks < 0), out);
  const auto [seconds, nanoseconds] = Split(ticks, kPerSecond);
  return record::SpellTimestamp(seconds, nanoseconds, out);
}

// Nanoseconds into a Julian day.
char* SpellParquetTimestamp(int64_t nanoseconds, int64_t day, char* out) {
  const auto [seconds, fraction] = Split(nanoseconds, kBillion);
  return record::SpellTimestamp((day - kJulianDayOf1970) * record::kSecondsPerDay + seconds,
                                fraction, out);
}

// A two's complement integer of up to 256 bits, low word first.
using Wide = std::array<uint64_t, 4>;

void Negate(Wide& value) {
  bool carry = true;
  for (uint64_t& word : value) {
    word = ~word + (carry ? 1 : 0);
    carry = carry && word == 0;
  }
}

// Returns the remainder.
uint64_t Divide(Wide& value, uint64_t divisor) {
  unsigned __int128 rest = 0;
  for (size_t i = value.size(); i-- > 0;) {
    rest = rest << 64 | value[i];
    value[i] = rest < divisor ? 0 : static_cast<uint64_t>(rest / divisor);
    rest -= static_cast<unsigned __int128>(value[i]) * divisor;
  }
  return static_cast<uint64_t>(rest);
}

__attribute__((noinline)) char* SpellWideDecimal(const char* bytes, int width, int scale,
                                                 char* out) {
  const bool negative = static_cast<signed char>(bytes[width - 1]) < 0;
  Wide value;
  value.fill(negative ? ~uint64_t{0} : 0);
  std::memcpy(value.data(), bytes, width);
  if (negative) Negate(value);

  using record::kEightDigits;
  constexpr int kGroup = 16;
  std::array<char, 5 * kGroup> digits{};
  char* first = digits.end();
  while ((value[0] | value[1] | value[2] | value[3]) != 0) {
    const uint64_t group = Divide(value, kEightDigits * kEightDigits);
    first -= kGroup;
    record::WriteWord(record::EightDigits(group % kEightDigits),
                      record::WriteWord(record::EightDigits(group / kEightDigits), first));
  }
  return record::SpellDecimal(negative, {first, digits.end()}, -scale, out);
}

char* SpellAnyDecimal(const char* bytes, int width, int scale, char* out) {
  const int64_t low = width == 4 ? Load<int32_t>(bytes, 0) : Load<int64_t>(bytes, 0);
  int64_t high = 0;  // Not 0 if the value needs more than one word.
  if (width >= 16) high = Load<int64_t>(bytes, 1) ^ low >> 63;
  if (width == 32)
    high |= (Load<int64_t>(bytes, 2) ^ low >> 63) | (Load<int64_t>(bytes, 3) ^ low >> 63);
  return high == 0 && scale >= 0 && scale <= record::kMaxScale
             ? record::SpellScaled(low, scale, out)
             : SpellWideDecimal(bytes, width, scale, out);
}

// With no branch, since the values of a column are seldom predictable.
char* WriteBool(bool value, char* out) {
  const std::string_view spelling = record::SpellBool(value);
  std::memcpy(out, spelling.data(), record::SpellBool(false).size());  // "true" has its NUL.
  return out + spelling.size();
}

}  // namespace

absl::StatusOr<ArrowCells> ArrowCells::View(const ArrowType& type, const ArrowArray& array,
                                            int64_t rows) {
  ArrowCells cells;
  cells.type_ = type;
  const ArrowArray* values = type.indices ? array.dictionary : &array;
  if (type.runs) values = array.n_children == 2 ? array.children[1] : nullptr;
  if (array.length < rows || values == nullptr || values->dictionary != nullptr) return Mismatch();
  if (type.indices) CURVESUM_RETURN_IF_ERROR(cells.ViewIndices(array));
  CURVESUM_RETURN_IF_ERROR(cells.ViewValues(*values));
  return cells;
}

absl::Status ArrowCells::ViewIndices(const ArrowArray& array) {
  const ArrowArray& indices = type_.runs ? *array.children[0] : array;
  if (!HasSaneExtent(array) || !HasBuffersOf(*type_.indices, 0, indices)) return Mismatch();
  index_offset_ = array.offset;
  if (!type_.runs) index_validity_ = Validity(array);
  indices_ = BufferOf(indices, 1);
  first_run_ = indices.offset;
  runs_ = indices.length;
  return absl::OkStatus();
}

absl::Status ArrowCells::ViewValues(const ArrowArray& values) {
  if (!HasBuffersOf(type_.storage, type_.width, values)) return Mismatch();
  offset_ = values.offset;
  length_ = values.length;
  if (type_.storage == Storage::kNull || length_ == 0) return absl::OkStatus();
  validity_ = Validity(values);
  if (values.n_buffers > 1) values_ = BufferOf(values, 1);
  const int64_t end = offset_ + length_;
  if (type_.is_nested()) {
    if (values.n_children != std::ssize(type_.children)) return Mismatch();
    if (values.n_buffers > 2) bytes_ = BufferOf(values, 2);
    for (const ArrowType& type : type_.children) {
      const ArrowArray& child = *values.children[children_.size()];
      child_rows_ = child.length;
      CURVESUM_ASSIGN_OR_RETURN(ArrowCells cells,
                                View(type, child, type_.storage == Storage::kStruct ? end : 0));
      children_.push_back(std::move(cells));
    }
  } else if (type_.storage == Storage::kViews) {
    view_buffers_ = values.buffers + 2;
    view_buffer_count_ = values.n_buffers - 3;
    view_buffer_sizes_ = BufferOf(values, values.n_buffers - 1);
  } else if (values.n_buffers == 3 && values.buffers[2] != nullptr) {
    bytes_ = BufferOf(values, 2);
    bytes_size_ = type_.storage == Storage::kOffsets32 ? Load<int32_t>(values_, end)
                                                       : Load<int64_t>(values_, end);
  }
  return absl::OkStatus();
}

std::optional<std::pair<int64_t, int64_t>> ArrowCells::Items(int64_t slot) const {
  const bool wide = type_.storage == Storage::kList64 || type_.storage == Storage::kListViews64;
  const auto load = [wide](const char* array, int64_t i) -> __int128 {
    return wide ? Load<int64_t>(array, i) : Load<int32_t>(array, i);
  };
  __int128 begin = static_cast<__int128>(slot) * type_.width;
  __int128 end = begin + type_.width;
  if (type_.storage != Storage::kFixedList) {
    begin = load(values_, slot);
    end = bytes_ != nullptr ? begin + load(bytes_, slot) : load(values_, slot + 1);
  }
  if (begin < 0 || begin > end || end > child_rows_) return std::nullopt;
  return std::pair<int64_t, int64_t>(begin, end);
}

// The first run that ends after the row.
int64_t ArrowCells::RunAt(int64_t row) const {
  const auto runs = std::views::iota(int64_t{0}, runs_);
  const auto found = std::ranges::partition_point(
      runs, [&](int64_t run) { return IndexAt(first_run_ + run) <= row; });
  return found == runs.end() ? kBadIndex : *found;
}

__attribute__((noinline)) char* ArrowCells::SpellTimeAt(int64_t slot, char* out) const {
  int64_t per_second = 1;
  for (int digit = 0; digit < type_.scale; ++digit) per_second *= 10;
  const auto word = [&](int64_t i) { return Load<int32_t>(values_, i); };
  const auto size = [&](int64_t i) { return Load<uint32_t>(values_, i); };
  switch (type_.storage) {
    case Storage::kTime32:
      return SpellSpan(0, 0, word(slot), per_second, out);
    case Storage::kTime64:
      return SpellSpan(0, 0, Load<int64_t>(values_, slot), per_second, out);
    case Storage::kMonths:
      return SpellSpan(word(slot), 0, 0, 1, out);
    case Storage::kDayTime:
      return SpellSpan(0, word(2 * slot), word(2 * slot + 1), 1000, out);
    case Storage::kMonthDayNano:
      return SpellSpan(word(4 * slot), word(4 * slot + 1), Load<int64_t>(values_, 2 * slot + 1),
                       kBillion, out);
    case Storage::kParquetInterval:
      // The format calls all three unsigned, but DuckDB keeps negative months and days in them.
      return SpellSpan(word(3 * slot), word(3 * slot + 1), size(3 * slot + 2), 1000, out);
    case Storage::kParquetTimestamp:
      return SpellParquetTimestamp(Load<int64_t>(values_ + 12 * slot, 0), word(3 * slot + 2), out);
    default:
      return nullptr;
  }
}

bool ArrowCells::MayBeShifted(int64_t slot) const {
  const int64_t first = *type_.first_sound_day;
  if (type_.storage == Storage::kDateDays) return Load<int32_t>(values_, slot) < first;
  if (type_.storage == Storage::kParquetTimestamp)
    return Load<int32_t>(values_, 3 * slot + 2) - kJulianDayOf1970 < first;
  return Split(Load<int64_t>(values_, slot), TicksPerSecond(type_.storage)).first <
         first * record::kSecondsPerDay;
}

__attribute__((noinline)) char* ArrowCells::SpellUnlessShifted(int64_t slot, char* out) const {
  if (MayBeShifted(slot)) return nullptr;
  if (type_.storage == Storage::kDateDays)
    return record::SpellDate(Load<int32_t>(values_, slot), out);
  if (type_.storage == Storage::kParquetTimestamp) return SpellTimeAt(slot, out);
  const auto [seconds, nanoseconds] =
      Split(Load<int64_t>(values_, slot), TicksPerSecond(type_.storage));
  return record::SpellTimestamp(seconds, nanoseconds, out);
}

int64_t ArrowCells::IndexAt(int64_t slot) const {
  switch (*type_.indices) {
    case Storage::kInt8:
      return Load<int8_t>(indices_, slot);
    case Storage::kInt16:
      return Load<int16_t>(indices_, slot);
    case Storage::kInt32:
      return Load<int32_t>(indices_, slot);
    case Storage::kUint8:
      return Load<uint8_t>(indices_, slot);
    case Storage::kUint16:
      return Load<uint16_t>(indices_, slot);
    case Storage::kUint32:
      return Load<uint32_t>(indices_, slot);
    default:
      return Load<int64_t>(indices_, slot);
  }
}

template <typename Use>
char* ArrowCells::WithSpeller(const Use& use) const {
  const char* const values = values_;
  // Spells the values of type T with spell(value, out).
  const auto with = [&]<typename T>(T /*type*/, auto spell) {
    return use(
        [values, spell](int64_t slot, char* out) { return spell(Load<T>(values, slot), out); });
  };
  const auto integer = [](int64_t value, char* out) { return record::SpellInteger(value, out); };
  const auto real = [](auto value, char* out) { return record::SpellFloat(value, out); };
  const auto ticks = [&]<int64_t kPerSecond> {
    return with(int64_t{},
                [](int64_t value, char* out) { return SpellTicks<kPerSecond>(value, out); });
  };
  if (type_.first_sound_day)
    return use([this](int64_t slot, char* out) { return SpellUnlessShifted(slot, out); });
  switch (type_.storage) {
    case Storage::kBool:
      return use([values](int64_t slot, char* out) {
        return WriteBool((values[slot >> 3] >> (slot & 7) & 1) != 0, out);
      });
    case Storage::kInt8:
      return with(int8_t{}, integer);
    case Storage::kInt16:
      return with(int16_t{}, integer);
    case Storage::kInt32:
      return with(int32_t{}, integer);
    case Storage::kInt64:
      return with(int64_t{}, integer);
    case Storage::kUint8:
      return with(uint8_t{}, integer);
    case Storage::kUint16:
      return with(uint16_t{}, integer);
    case Storage::kUint32:
      return with(uint32_t{}, integer);
    case Storage::kUint64:
      return with(uint64_t{},
                  [](uint64_t value, char* out) { return record::SpellInteger(value, out); });
    case Storage::kBool8:
      return with(char{}, [](char value, char* out) { return WriteBool(value != 0, out); });
    case Storage::kUuid:
      return use([values](int64_t slot, char* out) {
        return record::SpellUuid(values + slot * int64_t{record::kUuidBytes}, out);
      });
    case Storage::kFloat16:
      return with(uint16_t{},
                  [](uint16_t bits, char* out) { return record::SpellFloat(FromHalf(bits), out); });
    case Storage::kFloat32:
      return with(float{}, real);
    case Storage::kFloat64:
      return with(double{}, real);
    case Storage::kDecimal:
      return use([values, width = type_.width, scale = type_.scale](int64_t slot, char* out) {
        return SpellAnyDecimal(values + slot * width, width, scale, out);
      });
    case Storage::kDateDays:
      return with(int32_t{}, [](int64_t days, char* out) {
        return std::abs(days) == INT32_MAX ? record::Append(record::SpellEndOfTime(days < 0), out)
                                           : record::SpellDate(days, out);
      });
    case Storage::kDateMilliseconds:
      return with(int64_t{}, [](int64_t value, char* out) {
        return value % kMillisecondsPerDay != 0
                   ? nullptr
                   : record::SpellDate(value / kMillisecondsPerDay, out);
      });
    case Storage::kSeconds:
      return ticks.template operator()<1>();
    case Storage::kMilliseconds:
      return ticks.template operator()<1'000>();
    case Storage::kMicroseconds:
      return ticks.template operator()<1'000'000>();
    case Storage::kNanoseconds:
      return ticks.template operator()<kBillion>();
    default:
      return use([this](int64_t slot, char* out) { return SpellTimeAt(slot, out); });
  }
}

char* ArrowCells::Spell(int64_t slot, char* out) const {
  return WithSpeller([&](auto spell) { return spell(slot, out); });
}

template <typename Make>
__attribute__((flatten)) char* ArrowCells::FillShortCells(int64_t first, std::span<ShortCell> out,
                                                          char* room, Make make) const {
  // The usual array needs no look at the members, which the stores might alias.
  const bool all_in_place = !type_.indices && type_.storage != Storage::kNull;
  const Validity validity = validity_;
  const int64_t offset = offset_;
  for (ShortCell& cell : out) {
    int64_t slot = offset + first;
    if (!all_in_place) [[unlikely]] {
      slot = SlotOf(first);
    } else if (!validity[slot]) {
      slot = kNull;
    }
    ++first;
    if (slot >= 0) [[likely]] {
      cell = make(slot, room);
    } else {
      cell = slot == kNull ? ShortCell::Null() : ShortCell();
    }
  }
  return room;
}

char* ArrowCells::SpellShort(int64_t first, ValueType type, bool empty_as_null,
                             std::span<ShortCell> out, char* room) const {
  if (!type_.holds_bytes()) {
    return WithSpeller([&](auto spell) {
      return FillShortCells(first, out, room, [spell](int64_t slot, char*& next) {
        char* const end = spell(slot, next);
        if (end == nullptr || end > next + record::kShortBytes) [[unlikely]]
          return ShortCell();
        return ShortCell::Of({std::exchange(next, end), end});
      });
    });
  }
  return FillShortCells(first, out, room, [&](int64_t slot, char*& next) {
    std::optional<std::string_view> bytes = Bytes(slot);
    if (!bytes || bytes->size() > record::kShortBytes) return ShortCell();
    if (empty_as_null && bytes->empty()) return ShortCell::Null();
    if (!IsReadableAsShort(*bytes)) {
      char* const end = record::Append(*bytes, next);
      bytes = {std::exchange(next, end), end};
    }
    if (type == ValueType::kText) return ShortCell::Of(*bytes);
    const std::string_view spelling = record::UsualSpelling(type, *bytes);
    return spelling.empty() ? ShortCell() : ShortCell::Of(spelling);
  });
}

int64_t ArrowCells::WriteFlatItems(int64_t first, int64_t stop, record::JsonWriter& json) const {
  const ValueType type = type_.value_type;
  // write(slot) returns false if it has left the value.
  const auto write_each = [&](auto write) __attribute__((flatten)) {
    for (; first < stop; ++first) {
      const int64_t slot = SlotOf(first);
      if (slot == kNull) {
        json.Null();
      } else if (slot < 0 || !write(slot)) {
        break;
      }
    }
    return nullptr;
  };
  if (type_.holds_bytes() && type != ValueType::kJson) {
    write_each([&](int64_t slot) {
      const std::optional<std::string_view> bytes = Bytes(slot);
      if (!bytes) return false;
      if (type != ValueType::kText || !IsReadableAsShort(*bytes) || !json.ShortString(*bytes))
        json.Value(type, *bytes);
      return true;
    });
  } else if (type == ValueType::kNumber || type == ValueType::kBool) {
    WithSpeller([&](auto spell) {
      return write_each([&](int64_t slot) {
        char* const out = json.RoomFor(kRoom);
        char* const end = spell(slot, out);
        if (end == nullptr || !record::JsonWriter::IsBare(type, {out, end})) return false;
        json.EndValue(end);
        return true;
      });
    });
  }
  return first;
}

std::string ArrowCells::Problem(int64_t slot) const {
  if (slot == kBadIndex) return "the Arrow array is corrupt: an index lies outside its dictionary";
  if (type_.holds_bytes() || type_.is_nested())
    return "the Arrow array is corrupt: a value lies outside its buffer";
  if (type_.first_sound_day && MayBeShifted(slot)) {
    return "the value is so old that the writer's legacy calendar, which is Julian before 1582, "
           "has shifted it: read the file with Spark, write it again with the rebase mode "
           "CORRECTED, or leave the column out";
  }
  if (type_.storage == Storage::kDateMilliseconds &&
      Load<int64_t>(values_, slot) % kMillisecondsPerDay != 0) {
    return "the date has a time of day: cast the column to a timestamp";
  }
  return absl::StrCat("the ", type_.value_type == ValueType::kDate ? "date" : "timestamp",
                      " has a year of more than seven digits: cast the column to an integer");
}

}  // namespace curvesum::table
