#include "curvesum/service/handlers/parse_cost.h"

#include <algorithm>
#include <span>

#include "curvesum/proto/curvesum.pb.h"

namespace curvesum::service {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;

// With the slack of a growing array, and an allocation for a string.
constexpr uint64_t kNumberBytes = 16;
constexpr uint64_t kStringBytes = 64;
constexpr uint64_t kViewBytes = 32;

// In runs whose counts fit a byte, which the compiler does sixteen at a time.
uint64_t CountTopBits(std::span<const uint8_t> bytes) {
  constexpr size_t kRun = 224;
  uint64_t count = 0;
  for (size_t first = 0; first < bytes.size(); first += kRun) {
    uint8_t in_run = 0;
    for (const uint8_t byte : bytes.subspan(first, std::min(kRun, bytes.size() - first)))
      in_run += byte >> 7;
    count += in_run;
  }
  return count;
}

bool CountPackedVarints(CodedInputStream& in, ParseCost& cost) {
  while (in.BytesUntilLimit() > 0) {
    const void* data = nullptr;
    int size = 0;
    if (!in.GetDirectBufferPointer(&data, &size)) return false;
    const auto* bytes = static_cast<const uint8_t*>(data);
    const uint64_t ends = size - CountTopBits({bytes, bytes + size});
    cost.values += ends;
    cost.overhead_bytes += ends * kNumberBytes;
    in.Skip(size);
  }
  return true;
}

bool CountFields(CodedInputStream& in, const Descriptor& type, ParseCost& cost);

bool CountDelimited(CodedInputStream& in, const FieldDescriptor* field, ParseCost& cost) {
  static const Descriptor* const elements = v1::Elements::descriptor();
  int size = 0;
  if (!in.ReadVarintSizeAsInt(&size) || size > in.BytesUntilLimit()) return false;
  if (field == nullptr || (field->message_type() == nullptr && !field->is_packable())) {
    const bool is_viewed = field != nullptr && field->containing_type() == elements;
    cost.overhead_bytes += is_viewed ? kViewBytes : kStringBytes + size;
    return in.Skip(size);
  }
  const CodedInputStream::Limit outer = in.PushLimit(size);
  const bool ok = field->is_packable() ? CountPackedVarints(in, cost)
                                       : CountFields(in, *field->message_type(), cost);
  in.PopLimit(outer);
  return ok;
}

bool CountFields(CodedInputStream& in, const Descriptor& type, ParseCost& cost) {
  uint32_t last_tag = 0;
  const FieldDescriptor* field = nullptr;
  while (in.BytesUntilLimit() > 0) {
    const uint32_t tag = in.ReadTag();
    if (tag == 0) return false;
    if (tag != last_tag) field = type.FindFieldByNumber(static_cast<int>(tag >> 3));
    last_tag = tag;
    ++cost.values;
    const bool delimited = (tag & 7) == kDelimited;
    if (!delimited) cost.overhead_bytes += kNumberBytes;
    if (!(delimited ? CountDelimited(in, field, cost) : SkipNumber(in, tag))) return false;
  }
  return true;
}

}  // namespace

bool SkipNumber(CodedInputStream& in, uint32_t tag) {
  const uint32_t type = tag & 7;
  uint64_t number = 0;
  return type == kVarint    ? in.ReadVarint64(&number)
         : type == kFixed64 ? in.Skip(8)
                            : type == kFixed32 && in.Skip(4);
}

std::optional<ParseCost> ParseCostOf(std::string_view wire, const Descriptor& type) {
  CodedInputStream in(reinterpret_cast<const uint8_t*>(wire.data()), static_cast<int>(wire.size()));
  ParseCost cost;
  if (!CountFields(in, type, cost)) return std::nullopt;
  return cost;
}

}  // namespace curvesum::service
