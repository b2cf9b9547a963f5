// Any bytes, with a right checksum after them, as a key and as each file of an intersection.

#include <string>
#include <string_view>

#include "curvesum/oprf/internal/batches.h"
#include "curvesum/oprf/intersection.h"
#include "curvesum/oprf/oprf.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/tests/oprf/in_order.h"

namespace curvesum::testing {

void Fuzz(std::string_view input) {
  if (MayNameMissingCurve(input)) return;
  std::string file(input);
  file.resize(input.size() + 32);
  HashEach(internal::HashFunction::kBlake3, {&input, 1}, &file[input.size()]);

  if (const auto key = oprf::Key::Parse(file); key.ok())
    CURVESUM_CHECK(oprf::Key::Parse(key->Serialize())->public_key() == key->public_key());
  const std::string_view values[] = {"a", "b"};
  if (const auto request = oprf::IntersectionRequest::Parse(file); request.ok())
    oprf::Answer(*request, values, InOrder).IgnoreError();
  if (const auto state = oprf::IntersectionState::Parse(file); state.ok())
    CURVESUM_CHECK(state->count_only || state->values.size() == state->count);

  // A reply's first field names its request.
  constexpr size_t kFirstField = 20;
  const std::string secret(32, '\1');
  const oprf::IntersectionState state = {
      .suite = {},
      .request_id = std::string_view(file).substr(kFirstField, 32),
      .secret = secret,
      .count = 2,
      .values = {values[0], values[1]}};
  if (const auto common = oprf::Finish(state, file, InOrder); common.ok())
    CURVESUM_CHECK(common->count == common->values.size());
}

}  // namespace curvesum::testing
