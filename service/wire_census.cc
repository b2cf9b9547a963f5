#include "curvesum/service/wire_census.h"

#include <algorithm>

#include "google/protobuf/io/coded_stream.h"

namespace curvesum::service {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;

// Groups, the other two wire types, do not exist in proto3.
enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

// With the slack of a growing array, and an allocation for a string.
constexpr uint64_t kNumberBytes = 16;
constexpr uint64_t kStringBytes = 64;

bool CountPackedVarints(CodedInputStream& in, WireCensus& census) {
  while (in.BytesUntilLimit() > 0) {
    const void* data = nullptr;
    int size = 0;
    if (!in.GetDirectBufferPointer(&data, &size)) return false;
    const auto* bytes = static_cast<const uint8_t*>(data);
    const uint64_t ends =
        std::count_if(bytes, bytes + size, [](uint8_t byte) { return byte < 0x80; });
    census.values += ends;
    census.overhead_bytes += ends * kNumberBytes;
    in.Skip(size);
  }
  return true;
}

bool CountFields(CodedInputStream& in, const Descriptor& type, WireCensus& census);

bool CountDelimited(CodedInputStream& in, const FieldDescriptor* field, WireCensus& census) {
  int size = 0;
  if (!in.ReadVarintSizeAsInt(&size) || size > in.BytesUntilLimit()) return false;
  if (field == nullptr || (field->message_type() == nullptr && !field->is_packable()))
    return in.Skip(size);
  const CodedInputStream::Limit outer = in.PushLimit(size);
  const bool ok = field->is_packable() ? CountPackedVarints(in, census)
                                       : CountFields(in, *field->message_type(), census);
  in.PopLimit(outer);
  return ok;
}

bool CountFields(CodedInputStream& in, const Descriptor& type, WireCensus& census) {
  uint32_t last_tag = 0;
  const FieldDescriptor* field = nullptr;
  while (in.BytesUntilLimit() > 0) {
    const uint32_t tag = in.ReadTag();
    if (tag == 0) return false;
    if (tag != last_tag) field = type.FindFieldByNumber(static_cast<int>(tag >> 3));
    last_tag = tag;
    const uint32_t wire_type = tag & 7;
    ++census.values;
    census.overhead_bytes += wire_type == kDelimited ? kStringBytes : kNumberBytes;
    uint64_t number = 0;
    const bool ok = wire_type == kDelimited ? CountDelimited(in, field, census)
                    : wire_type == kVarint  ? in.ReadVarint64(&number)
                    : wire_type == kFixed64 ? in.Skip(8)
                                            : wire_type == kFixed32 && in.Skip(4);
    if (!ok) return false;
  }
  return true;
}

}  // namespace

std::optional<WireCensus> TakeCensus(google::protobuf::io::ZeroCopyInputStream& wire, int size,
                                     const Descriptor& type) {
  CodedInputStream in(&wire);
  in.PushLimit(size);
  WireCensus census;
  if (!CountFields(in, type, census)) return std::nullopt;
  return census;
}

}  // namespace curvesum::service
