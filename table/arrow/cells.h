// Reads the cells of one Arrow array.

#ifndef CURVESUM_TABLE_ARROW_CELLS_H_
#define CURVESUM_TABLE_ARROW_CELLS_H_

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/record/json_writer.h"
#include "curvesum/record/short_values.h"
#include "curvesum/record/spelling.h"
#include "curvesum/table/arrow/abi.h"
#include "curvesum/table/arrow/type.h"

namespace curvesum::table {

// Whether the offset and the length are such that no position in the array overflows.
inline bool HasSaneExtent(const ArrowArray& array) {
  constexpr int64_t kMost = int64_t{1} << 56;
  return array.offset >= 0 && array.offset <= kMost && array.length >= 0 && array.length <= kMost;
}

// Which slots of an array hold a value.
class Validity {
 public:
  Validity() = default;
  explicit Validity(const ArrowArray& array)
      : bits_(array.null_count != 0 ? static_cast<const uint8_t*>(array.buffers[0]) : nullptr) {}

  bool operator[](int64_t slot) const {
    return bits_ == nullptr || (bits_[slot >> 3] >> (slot & 7) & 1) != 0;
  }

 private:
  const uint8_t* bits_ = nullptr;
};

template <typename T>
T Load(const char* array, int64_t i) {
  T value;
  std::memcpy(&value, array + i * sizeof(T), sizeof(T));
  return value;
}

// A cell's spelling as ShortFieldWriter takes it. By default it stands for a cell that is too long
// or too unusual for that, or cannot be read.
struct ShortCell {
  static ShortCell Of(std::string_view spelling) {
    return {spelling.data(), static_cast<uint32_t>(spelling.size()), 0};
  }
  static ShortCell Null() { return {record::kNoBytes.data(), 0, 1}; }

  const char* data = nullptr;
  uint32_t size = 0;
  uint32_t null = 0;
};

// A view of an array. The interface gives no sizes for most buffers, so those are taken on trust,
// but an offset, a view or a dictionary index that leads outside its array is caught.
class ArrowCells {
 public:
  static constexpr int64_t kNull = -1;
  static constexpr int64_t kBadIndex = -2;

  // Room for the spelling of any cell. A decimal has at most 77 digits before it is scaled.
  static constexpr size_t kRoom = record::kMaxExponent + 96;

  // Fails unless `array` has the buffers of `type` and at least `rows` rows.
  static absl::StatusOr<ArrowCells> View(const ArrowType& type, const ArrowArray& array,
                                         int64_t rows);

  const ArrowType& type() const { return type_; }

  // The slot that holds a row's value, or kNull or kBadIndex.
  int64_t SlotOf(int64_t row) const {
    if (type_.indices) {
      row += index_offset_;
      if (!index_validity_[row]) return kNull;
      row = type_.runs ? RunAt(row) : IndexAt(row);
      if (row < 0 || row >= length_) return kBadIndex;
    }
    row += offset_;
    return type_.storage != Storage::kNull && validity_[row] ? row : kNull;
  }

  // For a type that holds_bytes(). None if the value lies outside the array.
  std::optional<std::string_view> Bytes(int64_t slot) const {
    switch (type_.storage) {
      case Storage::kOffsets32:
        return Between<int32_t>(slot);
      case Storage::kOffsets64:
        return Between<int64_t>(slot);
      case Storage::kViews:
        return Viewed(slot);
      default:
        return std::string_view(values_ + slot * type_.width, type_.width);
    }
  }

  // For a type that is_nested(): the rows of the one child that a list or a map holds. None if they
  // lie outside it. A struct's members are in row `slot` of each child.
  std::optional<std::pair<int64_t, int64_t>> Items(int64_t slot) const;
  const std::vector<ArrowCells>& children() const { return children_; }

  // For the other types: writes the value's spelling and returns its end, or null if it has none.
  char* Spell(int64_t slot, char* out) const;

  // Spells the cells from row `first` on, whose bytes, if it holds bytes, are of `type`. A column
  // at a time, all branches on the type are predicted. The spellings may lie in `room`, which has
  // kShortBytes for each and kRoom more. Returns the end of what it used of that.
  char* SpellShort(int64_t first, ValueType type, bool empty_as_null, std::span<ShortCell> out,
                   char* room) const;

  // Writes the rows from `first` on as items of a nested value, for as long as they are NULL,
  // numbers, bools or bytes other than JSON. Returns the first that it leaves, or `stop`.
  int64_t WriteUsualItems(int64_t first, int64_t stop, record::JsonWriter& json) const {
    return type_.is_nested() ? first : WriteFlatItems(first, stop, json);
  }

  // Why `slot` could not be read or spelled.
  std::string Problem(int64_t slot) const;

 private:
  template <typename Offset>
  std::optional<std::string_view> Between(int64_t slot) const {
    const int64_t begin = Load<Offset>(values_, slot);
    const int64_t end = Load<Offset>(values_, slot + 1);
    if (begin < 0 || begin > end || end > bytes_size_) return std::nullopt;
    return std::string_view(bytes_ + begin, end - begin);
  }

  // A view is four words: the size, and then the bytes themselves or a prefix, a buffer and a
  // start.
  std::optional<std::string_view> Viewed(int64_t slot) const {
    const char* view = values_ + 16 * slot;
    const int64_t size = Load<int32_t>(view, 0);
    if (size < 0) return std::nullopt;
    if (size <= 12) return std::string_view(view + 4, size);
    const int64_t buffer = Load<int32_t>(view, 2);
    const int64_t start = Load<int32_t>(view, 3);
    if (buffer < 0 || buffer >= view_buffer_count_ || start < 0 ||
        start + size > Load<int64_t>(view_buffer_sizes_, buffer)) {
      return std::nullopt;
    }
    return std::string_view(static_cast<const char*>(view_buffers_[buffer]) + start, size);
  }

  // Whether kShortBytes can be read from the start of a result of Bytes.
  bool IsReadableAsShort(std::string_view bytes) const {
    return bytes_ != nullptr &&
           std::cmp_greater_equal(bytes_ + bytes_size_ - bytes.data(), record::kShortBytes);
  }

  absl::Status ViewIndices(const ArrowArray& array);
  absl::Status ViewValues(const ArrowArray& values);
  int64_t WriteFlatItems(int64_t first, int64_t stop, record::JsonWriter& json) const;
  int64_t IndexAt(int64_t slot) const;
  int64_t RunAt(int64_t row) const;
  char* SpellTimeAt(int64_t slot, char* out) const;
  // For a type that has a first sound day.
  bool MayBeShifted(int64_t slot) const;
  char* SpellUnlessShifted(int64_t slot, char* out) const;
  // Returns use(spell), where spell(slot, out) is Spell for this array's type.
  template <typename Use>
  char* WithSpeller(const Use& use) const;
  // make(slot, room) gives the cell of a value.
  template <typename Make>
  char* FillShortCells(int64_t first, std::span<ShortCell> out, char* room, Make make) const;

  ArrowType type_;

  // The array of values, which is the dictionary if there is one.
  int64_t offset_ = 0;
  int64_t length_ = 0;
  Validity validity_;
  const char* values_ = nullptr;
  const char* bytes_ = nullptr;
  int64_t bytes_size_ = 0;
  const void* const* view_buffers_ = nullptr;
  const char* view_buffer_sizes_ = nullptr;
  int64_t view_buffer_count_ = 0;

  int64_t index_offset_ = 0;
  Validity index_validity_;
  const char* indices_ = nullptr;
  int64_t first_run_ = 0;
  int64_t runs_ = 0;

  std::vector<ArrowCells> children_;
  int64_t child_rows_ = 0;
};

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_ARROW_CELLS_H_
