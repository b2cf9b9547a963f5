#ifndef CURVESUM_HASH_INTERNAL_MULTISET_SETTINGS_H_
#define CURVESUM_HASH_INTERNAL_MULTISET_SETTINGS_H_

#include <string>

#include "curvesum/curve/internal/point_array.h"
#include "curvesum/hash/internal/message_mapper.h"
#include "curvesum/hash/suite.h"

namespace curvesum::internal {

// What MultisetSum::Create fixes. The sum, its copies and their workspaces share one of these.
struct MultisetSettings {
  Suite suite;
  std::string domain;
  Timing timing;
  const PreparedCurve& single;  // with Width::kSingle
  MessageMapper mapper;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_MULTISET_SETTINGS_H_
