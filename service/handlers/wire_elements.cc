#include "curvesum/service/handlers/wire_elements.h"

#include <algorithm>
#include <numeric>

#include "curvesum/service/handlers/parse_cost.h"
#include "google/protobuf/io/coded_stream.h"

namespace curvesum::service {
namespace {

// Offers each length-delimited field to `take`, and merges all that it declines into `message`.
// `take` gets the field's number and bytes, and a function that first merges what came before.
template <class Take>
bool MergeExcept(std::string_view wire, google::protobuf::Message& message, Take take) {
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(wire.data()),
                                            static_cast<int>(wire.size()));
  size_t merged = 0;
  size_t start = 0;
  bool ok = true;
  const auto catch_up = [&] {
    if (merged < start) ok = ok && message.MergeFromString(wire.substr(merged, start - merged));
  };
  for (; ok && start < wire.size(); start = in.CurrentPosition()) {
    const uint32_t tag = in.ReadTag();
    if (tag >> 3 == 0) return false;
    if ((tag & 7) != kDelimited) {
      if (!SkipNumber(in, tag)) return false;
      continue;
    }
    int size = 0;
    if (!in.ReadVarintSizeAsInt(&size) || !in.Skip(size)) return false;
    const size_t end = in.CurrentPosition();
    if (take(static_cast<int>(tag >> 3), wire.substr(end - size, size), catch_up)) merged = end;
  }
  catch_up();
  return ok;
}

bool AreSingleBytes(std::string_view varints) {
  return std::accumulate(varints.begin(), varints.end(), uint8_t{0}, std::bit_or<uint8_t>()) < 0x80;
}

bool MergeElements(std::string_view wire, WireElements& elements) {
  return MergeExcept(wire, elements.rest, [&](int number, std::string_view bytes, auto catch_up) {
    const bool short_lengths = number == v1::Elements::kLengthsFieldNumber && AreSingleBytes(bytes);
    if (number > v1::Elements::kPackedFieldNumber && !short_lengths) return false;
    catch_up();
    if (short_lengths) {
      const auto* const lengths = reinterpret_cast<const uint8_t*>(bytes.data());
      auto& all = *elements.rest.mutable_lengths();
      const auto count = static_cast<int>(bytes.size());
      all.Reserve(all.size() + count);
      std::copy_n(lengths, count, all.AddNAlreadyReserved(count));
    } else if (number == v1::Elements::kItemsFieldNumber) {
      elements.items.push_back(bytes);
    } else {
      elements.packed = bytes;
    }
    return true;
  });
}

}  // namespace

bool ParseRequest(std::string_view wire, google::protobuf::Message& request,
                  std::map<int, WireElements>& elements) {
  bool ok = true;
  return MergeExcept(wire, request,
                     [&](int number, std::string_view bytes, auto catch_up) {
                       const auto* const field = request.GetDescriptor()->FindFieldByNumber(number);
                       if (field == nullptr || field->message_type() != v1::Elements::descriptor())
                         return false;
                       catch_up();
                       ok = ok && MergeElements(bytes, elements[number]);
                       return true;
                     }) &&
         ok;
}

}  // namespace curvesum::service
