#include "curvesum/python/native/arrow_column.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "curvesum/hash/internal/text_cursor.h"

namespace curvesum::python {
namespace {

using internal::SpellInteger;

constexpr int64_t kMillisecondsPerDay = 86'400'000;

const char* Buffer(const ArrowArray& array, int64_t i) {
  return static_cast<const char*>(array.buffers[i]);
}

bool HasBuffersOf(Storage storage, int width, const ArrowArray& array) {
  if (array.length < 0 || array.offset < 0) return false;
  // The type has no buffer, but Polars gives it one.
  if (storage == Storage::kNull) return true;
  const bool offsets = storage == Storage::kOffsets32 || storage == Storage::kOffsets64;
  if (storage == Storage::kViews ? array.n_buffers < 3 : array.n_buffers != (offsets ? 3 : 2)) {
    return false;
  }
  const bool empty = array.length == 0 || (storage == Storage::kFixedBytes && width == 0);
  return (array.null_count <= 0 || array.buffers[0] != nullptr) &&
         (empty || array.buffers[1] != nullptr);
}

template <int64_t kPerSecond>
char* SpellTicks(int64_t ticks, char* out) {
  const int64_t borrow = ticks % kPerSecond < 0 ? 1 : 0;
  const int64_t fraction = ticks % kPerSecond + borrow * kPerSecond;
  return internal::SpellTimestamp(ticks / kPerSecond - borrow,
                                  static_cast<uint32_t>(fraction * (1'000'000'000 / kPerSecond)),
                                  out);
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
  for (size_t i = value.size(); i-- > 0; rest %= divisor) {
    rest = rest << 64 | value[i];
    value[i] = static_cast<uint64_t>(rest / divisor);
  }
  return static_cast<uint64_t>(rest);
}

char* SpellWideDecimal(const char* bytes, int width, int scale, char* out) {
  const bool negative = static_cast<signed char>(bytes[width - 1]) < 0;
  Wide value;
  value.fill(negative ? ~uint64_t{0} : 0);
  std::memcpy(value.data(), bytes, width);
  if (negative) Negate(value);

  constexpr int kGroup = 19;
  std::array<char, 5 * kGroup> digits{};
  char* first = digits.end();
  while (value != Wide{}) {
    uint64_t group = Divide(value, 10'000'000'000'000'000'000U);
    for (int i = 0; i < kGroup; ++i, group /= 10) *--first = static_cast<char>('0' + group % 10);
  }
  return internal::SpellDecimal(negative, {first, digits.end()}, -scale, out);
}

}  // namespace

absl::StatusOr<Column> Column::View(const ArrowType& type, const ArrowArray& array, int64_t rows) {
  const ArrowArray* values = type.indices ? array.dictionary : &array;
  if (array.length < rows || values == nullptr || (!type.indices && array.dictionary != nullptr) ||
      !HasBuffersOf(type.storage, type.width, *values) ||
      (type.indices && !HasBuffersOf(*type.indices, 0, array))) {
    return absl::InvalidArgumentError("the Arrow array does not match its type or its length");
  }
  Column column;
  column.type_ = type;
  if (type.indices) {
    column.index_offset_ = array.offset;
    column.index_validity_ = Validity(array);
    column.indices_ = Buffer(array, 1);
  }
  column.offset_ = values->offset;
  column.length_ = values->length;
  if (type.storage == Storage::kNull || values->length == 0) return column;

  column.validity_ = Validity(*values);
  column.values_ = Buffer(*values, 1);
  if (type.storage == Storage::kViews) {
    column.view_buffers_ = values->buffers + 2;
    column.view_buffer_count_ = values->n_buffers - 3;
    column.view_buffer_sizes_ = Buffer(*values, values->n_buffers - 1);
  } else if (values->n_buffers == 3 && values->buffers[2] != nullptr) {
    const int64_t end = values->offset + values->length;
    column.bytes_ = Buffer(*values, 2);
    column.bytes_size_ = type.storage == Storage::kOffsets32 ? Load<int32_t>(column.values_, end)
                                                             : Load<int64_t>(column.values_, end);
  }
  return column;
}

int64_t Column::IndexAt(int64_t slot) const {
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

char* Column::SpellDecimal(int64_t slot, char* out) const {
  const char* bytes = values_ + slot * type_.width;
  const int64_t low = type_.width == 4 ? Load<int32_t>(bytes, 0) : Load<int64_t>(bytes, 0);
  bool small = type_.scale >= 0 && type_.scale <= internal::kMaxScale;
  for (int word = 1; word < type_.width / 8; ++word)
    small &= Load<int64_t>(bytes, word) == low >> 63;
  return small ? internal::SpellScaled(low, type_.scale, out)
               : SpellWideDecimal(bytes, type_.width, type_.scale, out);
}

char* Column::Spell(int64_t slot, char* out) const {
  switch (type_.storage) {
    case Storage::kBool:
      return internal::Append(internal::SpellBool((values_[slot >> 3] >> (slot & 7) & 1) != 0),
                              out);
    case Storage::kInt8:
      return SpellInteger(int64_t{Load<int8_t>(values_, slot)}, out);
    case Storage::kInt16:
      return SpellInteger(int64_t{Load<int16_t>(values_, slot)}, out);
    case Storage::kInt32:
      return SpellInteger(int64_t{Load<int32_t>(values_, slot)}, out);
    case Storage::kInt64:
      return SpellInteger(Load<int64_t>(values_, slot), out);
    case Storage::kUint8:
      return SpellInteger(uint64_t{Load<uint8_t>(values_, slot)}, out);
    case Storage::kUint16:
      return SpellInteger(uint64_t{Load<uint16_t>(values_, slot)}, out);
    case Storage::kUint32:
      return SpellInteger(uint64_t{Load<uint32_t>(values_, slot)}, out);
    case Storage::kUint64:
      return SpellInteger(Load<uint64_t>(values_, slot), out);
    case Storage::kFloat32:
      return internal::SpellFloat(Load<float>(values_, slot), out);
    case Storage::kFloat64:
      return internal::SpellFloat(Load<double>(values_, slot), out);
    case Storage::kDecimal:
      return SpellDecimal(slot, out);
    case Storage::kDateDays:
      return internal::SpellDate(Load<int32_t>(values_, slot), out);
    case Storage::kDateMilliseconds: {
      const auto ticks = Load<int64_t>(values_, slot);
      if (ticks % kMillisecondsPerDay != 0) return nullptr;
      return internal::SpellDate(ticks / kMillisecondsPerDay, out);
    }
    case Storage::kSeconds:
      return SpellTicks<1>(Load<int64_t>(values_, slot), out);
    case Storage::kMilliseconds:
      return SpellTicks<1'000>(Load<int64_t>(values_, slot), out);
    case Storage::kMicroseconds:
      return SpellTicks<1'000'000>(Load<int64_t>(values_, slot), out);
    case Storage::kNanoseconds:
      return SpellTicks<1'000'000'000>(Load<int64_t>(values_, slot), out);
    default:
      return nullptr;
  }
}

std::string Column::Problem(int64_t slot) const {
  if (slot == kBadIndex) return "the Arrow array is corrupt: an index lies outside its dictionary";
  if (type_.holds_bytes()) return "the Arrow array is corrupt: a value lies outside its buffer";
  if (type_.storage == Storage::kDateMilliseconds &&
      Load<int64_t>(values_, slot) % kMillisecondsPerDay != 0) {
    return "the date has a time of day: cast the column to a timestamp";
  }
  return absl::StrCat("the ", type_.value_type == ValueType::kDate ? "date" : "timestamp",
                      " lies outside the years 1 to 9999: cast the column to a string");
}

}  // namespace curvesum::python
