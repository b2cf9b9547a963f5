// Reads and validates the fields of requests.

#ifndef CURVESUM_SERVICE_HANDLERS_REQUEST_FIELDS_H_
#define CURVESUM_SERVICE_HANDLERS_REQUEST_FIELDS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/hash/suite.h"
#include "curvesum/service/handlers/wire_elements.h"

namespace curvesum::service {

// An INVALID_ARGUMENT error about `field`.
absl::Status BadField(std::string_view field, std::string_view why);

// An empty name is the default suite.
absl::StatusOr<Suite> ReadSuite(std::string_view name);

// How many elements of a suite make a slice of work, if each costs `effort` times a multiset
// update.
size_t ElementsPerSlice(Suite suite, size_t effort);

// Whether work on that many points is slight, as WorkSize means it.
inline bool IsSlight(Suite suite, uint64_t points) { return suite == Suite() && points <= 16; }

// The elements of a field, in either of its forms, cut into slices of work.
class ElementSlices {
 public:
  ElementSlices() = default;

  // `elements` must outlive the result. A slice has at most `per_slice` elements, and ends early
  // once it has many bytes.
  static absl::StatusOr<ElementSlices> Of(const WireElements& elements, std::string_view field,
                                          size_t per_slice);

  size_t slices() const { return starts_.size() - 1; }
  size_t count() const { return starts_.back().index; }
  size_t bytes() const { return starts_.back().offset; }

  // The index of a slice's first element.
  size_t FirstOf(size_t slice) const { return starts_[slice].index; }
  // Its elements. The span lasts until the thread's next call.
  std::span<const std::string_view> Views(size_t slice) const;

 private:
  struct Position {
    size_t index = 0;
    size_t offset = 0;
  };

  const WireElements* elements_ = nullptr;
  std::vector<Position> starts_ = std::vector<Position>(1);  // and the end
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_HANDLERS_REQUEST_FIELDS_H_
