// The public name of the header that has ValueType.

#ifndef CURVESUM_HASH_VALUE_TYPE_H_
#define CURVESUM_HASH_VALUE_TYPE_H_

#include "curvesum/record/value_type.h"  // IWYU pragma: export

#endif  // CURVESUM_HASH_VALUE_TYPE_H_
