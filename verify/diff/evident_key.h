#ifndef CURVESUM_VERIFY_DIFF_EVIDENT_KEY_H_
#define CURVESUM_VERIFY_DIFF_EVIDENT_KEY_H_

#include <cstddef>
#include <optional>

#include "curvesum/verify/diff/result.h"

namespace curvesum::verify {

// A column that says which thing a row is about, in a table that has no key.
struct EvidentKey {
  size_t column;
  bool is_whole =
      false;  // Or else it may be a part of the key, as order_id is for an order's items.
};

// The column whose name shows that it is one, such as `id`. None if the table has a key.
std::optional<EvidentKey> NamedKey(const DiffResult& table);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_EVIDENT_KEY_H_
