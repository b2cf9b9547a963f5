#ifndef CURVESUM_TABLE_SPELLED_ROWS_H_
#define CURVESUM_TABLE_SPELLED_ROWS_H_

#include <cstddef>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "curvesum/base/buffer.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::table {

// Gathers cells for a TextRowEncoder, from a source that has to spell or copy them. The methods
// that take a cell's number work on the last row.
class SpelledRows {
 public:
  explicit SpelledRows(size_t width) : cells_(width) {}

  void Clear() {
    places_.clear();
    rows_ = 0;
    bytes_used_ = 0;
  }

  // All its cells are NULL.
  void AddRow() {
    last_row_ = places_.size();
    last_row_bytes_ = bytes_used_;
    places_.resize(last_row_ + cells_.size());
    ++rows_;
  }

  void Set(size_t cell, std::string_view spelling) {
    Spell(cell, spelling.size(), [&](char* out) { return record::Append(spelling, out); });
  }

  // `spell` is as the functions of spelling.h are. Returns false if it found no spelling.
  template <typename Speller>
  bool Spell(size_t cell, size_t room, Speller spell) {
    if (bytes_used_ + room >= bytes_.capacity() && !bytes_.Reserve(2 * bytes_used_ + room + 1))
      throw std::bad_alloc();
    const char* const end = spell(bytes_.data() + bytes_used_);
    if (end == nullptr) return false;
    const size_t start = std::exchange(bytes_used_, end - bytes_.data());
    places_[last_row_ + cell] = {start, bytes_used_ - start};
    return true;
  }

  // For an integer of 64 bits, or a float.
  template <typename Number>
  void SetNumber(size_t cell, Number value) {
    Spell(cell, record::kSpellingRoom, [&](char* out) {
      if constexpr (std::is_floating_point_v<Number>) {
        return record::SpellFloat(value, out);
      } else {
        return record::SpellInteger(value, out);
      }
    });
  }

  // Returns false, and leaves the cell as it was, if the text is not of the type.
  bool Respell(size_t cell, ValueType type, std::string_view text) {
    if (type != ValueType::kJson) {
      return Spell(cell, text.size() + record::kRespellingRoom,
                   [&](char* out) { return record::Respell(type, text, out); });
    }
    const std::optional<std::string_view> spelling =
        record::Respelled(type, text, json_, room_in_row());
    if (spelling) Set(cell, *spelling);
    return spelling.has_value();
  }

  // Text that is not of the type stays as it is.
  void RespellOrSet(size_t cell, ValueType type, std::string_view text) {
    if (type == ValueType::kText || !Respell(cell, type, text)) Set(cell, text);
  }

  size_t room_in_row() const { return record::RoomLeftInRow(bytes_used_ - last_row_bytes_); }
  size_t size() const { return rows_; }
  size_t memory() const { return bytes_used_ + places_.size() * sizeof(Place); }

  struct Row {
    std::span<const std::string_view> cells;
    size_t bytes = 0;
  };
  // It lasts until the next call of any method.
  Row operator[](size_t row) {
    Row result = {cells_};
    const Place* place = places_.data() + row * cells_.size();
    for (std::string_view& cell : cells_) {
      const auto [start, size] = *place++;
      cell = start == kNull ? std::string_view() : std::string_view(bytes_.data() + start, size);
      result.bytes += size;
    }
    return result;
  }

 private:
  static constexpr size_t kNull = SIZE_MAX;
  struct Place {
    size_t start = kNull;
    size_t size = 0;
  };

  Buffer bytes_;
  size_t bytes_used_ = 0;
  std::vector<Place> places_;
  size_t rows_ = 0;
  size_t last_row_ = 0;        // Where it starts in places_.
  size_t last_row_bytes_ = 0;  // And in bytes_.
  std::vector<std::string_view> cells_;
  std::string json_;
};

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_SPELLED_ROWS_H_
