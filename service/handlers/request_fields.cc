#include "curvesum/service/handlers/request_fields.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "absl/strings/str_cat.h"

namespace curvesum::service {
namespace {

// Each is about a third of a millisecond in the default suite.
constexpr size_t kSliceElements = 8192;
constexpr size_t kSliceBytes = size_t{1} << 20;

}  // namespace

absl::Status BadField(std::string_view field, std::string_view why) {
  return absl::InvalidArgumentError(absl::StrCat(field, ": ", why));
}

absl::StatusOr<Suite> ReadSuite(std::string_view name) {
  if (name.empty()) return Suite();
  absl::StatusOr<Suite> suite = Suite::FromName(name);
  return suite.ok() ? suite : BadField("suite", suite.status().message());
}

size_t ElementsPerSlice(Suite suite, size_t effort) {
  if (suite != Suite()) {
    // Arithmetic grows with the square of the size, and SHA-2 takes one message at a time.
    const size_t bytes = suite.curve().order().size();
    effort *= 1 + bytes * bytes / 1024 + (suite.name().ends_with("blake3") ? 0 : bytes / 4);
  }
  constexpr size_t kLeastForLanes = 64;
  return std::bit_floor(std::max(kSliceElements / effort, kLeastForLanes));
}

absl::StatusOr<ElementSlices> ElementSlices::Of(const WireElements& elements,
                                                std::string_view field, size_t per_slice) {
  const bool has_items = !elements.items.empty();
  if (has_items && (!elements.packed.empty() || !elements.lengths().empty())) {
    return BadField(field, "it has both items and packed or lengths");
  }
  ElementSlices result;
  result.elements_ = &elements;
  const size_t count = has_items ? elements.items.size() : elements.lengths().size();
  const uint32_t* lengths = elements.lengths().data();
  const size_t packed_bytes = elements.packed.size();
  for (Position at; at.index < count; result.starts_.push_back(at)) {
    const Position end = {std::min(count, at.index + per_slice), at.offset + kSliceBytes};
    if (!has_items) {
      // Nearly every slice fits whole, which the sum of its lengths shows. That sum has too few
      // terms to overflow.
      const size_t offset = std::accumulate(lengths + at.index, lengths + end.index, at.offset);
      if (offset <= std::min(end.offset, packed_bytes)) at = {end.index, offset};
    }
    for (; at.index < end.index && at.offset < end.offset; ++at.index) {
      at.offset += has_items ? elements.items[at.index].size() : lengths[at.index];
      if (!has_items && at.offset > packed_bytes) {
        return BadField(absl::StrCat(field, ".lengths[", at.index, "]"),
                        absl::StrCat("the lengths add up to ", at.offset, " here, past the ",
                                     packed_bytes, " bytes of packed"));
      }
    }
  }
  if (!has_items && result.bytes() != packed_bytes) {
    return BadField(absl::StrCat(field, ".lengths"),
                    absl::StrCat("they add up to ", result.bytes(), ", and packed has ",
                                 packed_bytes, " bytes"));
  }
  return result;
}

std::span<const std::string_view> ElementSlices::Views(size_t slice) const {
  const size_t first = starts_[slice].index;
  const size_t count = starts_[slice + 1].index - first;
  if (!elements_->items.empty()) return std::span(elements_->items).subspan(first, count);
  thread_local std::vector<std::string_view> views;
  views.resize(count);
  const char* next = elements_->packed.data() + starts_[slice].offset;
  const uint32_t* length = elements_->lengths().data() + first;
  for (std::string_view& view : views) {
    view = {next, *length};
    next += *length++;
  }
  return views;
}

}  // namespace curvesum::service
