#ifndef CURVESUM_TABLE_MONEY_H_
#define CURVESUM_TABLE_MONEY_H_

#include <optional>
#include <string>
#include <string_view>

#include "curvesum/table/own_type.h"

namespace curvesum::table {

// PostgreSQL keeps money as a count of the smallest unit. Its spelling is what the C locale prints,
// always with two digits after the point, as in -$1,234.50. Each result lies in `room`.

// The amount, as the spelling of a number.
std::optional<std::string_view> AmountOfMoney(const OwnType& money, std::string_view spelling,
                                              std::string& room);

// The inverse. None if the amount has a part of the smallest unit.
std::optional<std::string_view> MoneyOfAmount(const OwnType& money, std::string_view amount,
                                              std::string& room);

// The spelling of what the database's own locale prints.
std::optional<std::string_view> MoneyOfLocalText(const OwnType& money, std::string_view text,
                                                 std::string& room);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_MONEY_H_
