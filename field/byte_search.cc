#include "curvesum/field/byte_search.h"

#include "curvesum/field/internal/dispatch.h"

namespace curvesum {

namespace internal {
CURVESUM_DEFINE_TABLE_FINDER(FindByteSearch, ByteSearch, kByteSearch)
}  // namespace internal

const ByteSearch& ActiveByteSearch() {
  return *internal::FindByteSearch(internal::ActiveBackendOrDie());
}

}  // namespace curvesum
