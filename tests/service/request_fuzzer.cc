// Any bytes, as a request to each handler.

#include <memory>
#include <string_view>

#include "curvesum/service/handler.h"
#include "curvesum/service/wire_census.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

void curvesum::testing::Fuzz(std::string_view input) {
  using namespace curvesum::service;
  static const Limits limits;
  if (MayNameMissingCurve(input)) return;
  const char* data = input.data();
  const auto size = static_cast<int>(input.size());
  for (const auto new_handler : {NewHashToCurveHandler, NewMultisetHandler, NewMergeHandler}) {
    const std::unique_ptr<Handler> handler = new_handler(limits);
    google::protobuf::Message& request = handler->NewRequest();
    google::protobuf::io::ArrayInputStream whole(data, size);
    google::protobuf::io::ArrayInputStream in_pieces(data, size, 3);
    const auto census = TakeCensus(whole, size, *request.GetDescriptor());
    const auto again = TakeCensus(in_pieces, size, *request.GetDescriptor());
    CURVESUM_CHECK(census.has_value() == again.has_value());
    if (!census || !request.ParseFromArray(data, size)) continue;
    CURVESUM_CHECK(census->values == again->values);
    const absl::StatusOr<Work> work = handler->Plan();
    if (!work.ok()) continue;
    CURVESUM_CHECK(work->elements <= census->values && work->bytes <= input.size());
    for (size_t slice = 0; slice < work->slices; ++slice) handler->RunSlice(slice);
    handler->Conclude().IgnoreError();
  }
}
