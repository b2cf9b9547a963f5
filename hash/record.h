#ifndef CURVESUM_HASH_RECORD_H_
#define CURVESUM_HASH_RECORD_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/value_type.h"

namespace curvesum {

// Builds the element for one table row, as the command does for CSV: section 6 of docs/spec.md.
//
//   absl::StatusOr<std::string> row =
//       Record().AddNumber("id", 7).AddText("name", "Zoë").AddNull("note").Encode();
//   if (row.ok()) set.Add(*row);
//
// The order of the fields does not matter, nor do a name's ASCII letter case and the spaces around
// it. A type only chooses a value's spelling: the number 7 and the text "7" are the same field.
class Record {
 public:
  Record& AddNull(std::string_view name);

  // Text or binary, taken as it is; or with another type, read as `--type` reads a cell. A list,
  // a struct or a map is given as JSON.
  Record& AddText(std::string_view name, std::string_view text, ValueType type = ValueType::kText);

  Record& AddBool(std::string_view name, bool value);

  // A float takes the shortest digits that read back the same: 0.1F and 0.1 are both "0.1".
  Record& AddNumber(std::string_view name, double value);
  Record& AddNumber(std::string_view name, float value);
  template <std::integral Integer>
    requires(sizeof(Integer) <= sizeof(int64_t) && !std::same_as<Integer, bool>)
  Record& AddNumber(std::string_view name, Integer value) {
    return AddText(name, std::to_string(value));
  }

  // Both count from 1970-01-01 UTC, and the year may have seven digits. `nanoseconds` is added to
  // `seconds`, and may be of any size and sign.
  Record& AddDate(std::string_view name, int64_t days);
  Record& AddTimestamp(std::string_view name, int64_t seconds, int64_t nanoseconds = 0);

  // Fails if a value was not of its type, a name is empty or repeated, or there is no field.
  absl::StatusOr<std::string> Encode() const;

 private:
  void AddField(std::string_view name, std::optional<std::string_view> value);
  template <typename Spell>
  bool AddSpelled(std::string_view name, size_t room, Spell spell);
  void Fail(std::string_view name, std::string_view problem);

  std::vector<std::string> names_;
  std::vector<std::optional<std::string>> values_;
  absl::Status first_error_;
};

}  // namespace curvesum

#endif  // CURVESUM_HASH_RECORD_H_
