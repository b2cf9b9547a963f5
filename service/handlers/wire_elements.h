#ifndef CURVESUM_SERVICE_HANDLERS_WIRE_ELEMENTS_H_
#define CURVESUM_SERVICE_HANDLERS_WIRE_ELEMENTS_H_

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "curvesum/proto/curvesum.pb.h"
#include "google/protobuf/message.h"

namespace curvesum::service {

// A v1::Elements whose strings stay in the serialized request, so that they are never copied.
struct WireElements {
  const google::protobuf::RepeatedField<uint32_t>& lengths() const { return rest.lengths(); }

  std::vector<std::string_view> items;
  std::string_view packed;
  v1::Elements rest;
};

// Parses as protobuf would, but puts each field of the type Elements in `elements`, under its
// number.
bool ParseRequest(std::string_view wire, google::protobuf::Message& request,
                  std::map<int, WireElements>& elements);

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_HANDLERS_WIRE_ELEMENTS_H_
