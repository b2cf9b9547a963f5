#ifndef CURVESUM_TABLE_CARRIED_RULE_H_
#define CURVESUM_TABLE_CARRIED_RULE_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "curvesum/table/own_type.h"

namespace curvesum::table {

// How the text is written that a type is carried to.
struct TextHabits {
  bool decimal_comma = false;
  bool from_json = false;
  std::optional<absl::TimeZone> zone = {};
  bool engines_own_way = false;  // If the type HasTwoExports.
};

// What becomes of each cell of a column to which the other side's type is carried. The cells that
// do not have that type stay as they are. Each thread needs its own copy.
class CarriedRule {
 public:
  // `own` is none for untyped text, which may be an export of the other side.
  CarriedRule(OwnType theirs, std::optional<OwnType> own, const TextHabits& habits);

  // The result lasts until the next call.
  absl::StatusOr<std::string_view> Apply(std::string_view text);

 private:
  using Spelling = std::optional<std::string_view>;

  Spelling Scalar(const OwnType& type, std::string_view text);
  Spelling Number(const OwnType& type, std::string_view text);
  Spelling Timestamp(std::string_view text);
  Spelling Bytes(std::string_view text);
  Spelling Bits(std::string_view text);
  Spelling Json(std::string_view text);
  Spelling Part(const OwnType& type, std::string_view text);

  OwnType theirs_;
  std::optional<OwnType> own_;
  TextHabits habits_;
  Engine engine_;  // Whose export the text may be.
  bool counterpart_;
  bool has_parts_to_spell_;
  std::string room_, spare_, json_, nested_, pointed_;
};

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_CARRIED_RULE_H_
