// Ownership of what an Arrow producer hands over.

#ifndef CURVESUM_PYTHON_NATIVE_ARROW_STREAM_H_
#define CURVESUM_PYTHON_NATIVE_ARROW_STREAM_H_

#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "curvesum/python/native/arrow_abi.h"

namespace curvesum::python {

// One of the structures of arrow_abi.h, released at the end of its life.
template <typename Struct>
class Owned {
 public:
  Owned() = default;
  // Leaves `source` marked as released, which is how the interface moves a structure.
  explicit Owned(Struct& source) : value_(source) { source.release = nullptr; }
  Owned(Owned&& other) noexcept : Owned(other.value_) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Owned() {
    if (*this) value_.release(&value_);
  }

  explicit operator bool() const { return value_.release != nullptr; }
  const Struct& operator*() const { return value_; }
  const Struct* operator->() const { return &value_; }
  Struct* get() { return &value_; }

 private:
  Struct value_ = {};
};

using Batch = Owned<ArrowArray>;

// Arrays of one type, to be read once.
class Stream {
 public:
  static absl::StatusOr<Stream> Open(Owned<ArrowArrayStream> source);

  // A stream of one array.
  Stream(Owned<ArrowSchema> schema, Batch only)
      : schema_(std::move(schema)), only_(std::move(only)) {}

  const ArrowSchema& schema() const { return *schema_; }

  // The next array, or none after the last.
  absl::StatusOr<std::optional<Batch>> Next();

  // Lets the producer go. The schema and the arrays already read stay valid.
  void Close() { source_ = {}; }

 private:
  Stream() = default;
  absl::Status Failure(int code);

  Owned<ArrowArrayStream> source_;
  Owned<ArrowSchema> schema_;
  Batch only_;
};

std::optional<std::string_view> FindMetadata(const ArrowSchema& schema, std::string_view key);

}  // namespace curvesum::python

#endif  // CURVESUM_PYTHON_NATIVE_ARROW_STREAM_H_
