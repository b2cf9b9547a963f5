#ifndef CURVESUM_BENCH_EACH_FIELD_H_
#define CURVESUM_BENCH_EACH_FIELD_H_

#include <type_traits>
#include <utility>

#include "curvesum/field/internal/fields.h"

namespace curvesum::bench {

// Calls visit(m) for each field, with m as a compile-time constant.
template <class Visit>
void ForEachField(Visit visit) {
  [&]<int... kI>(std::integer_sequence<int, kI...>) {
    (visit(std::integral_constant<int, internal::kFields[kI].m>()), ...);
  }(std::make_integer_sequence<int, internal::kFieldCount>());
}

}  // namespace curvesum::bench

#endif  // CURVESUM_BENCH_EACH_FIELD_H_
