// Ownership of what an Arrow producer hands over.

#ifndef CURVESUM_INPUT_FORMATS_ARROW_STREAM_H_
#define CURVESUM_INPUT_FORMATS_ARROW_STREAM_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/table/arrow/abi.h"

namespace curvesum::input {

// One of the structures of Arrow's C interface, released at the end of its life.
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

using OwnedArray = Owned<table::ArrowArray>;

// Arrays of one type, to be read once.
class ArrowStream {
 public:
  static absl::StatusOr<ArrowStream> Open(Owned<table::ArrowArrayStream> producer);
  // A stream of one array.
  ArrowStream(Owned<table::ArrowSchema> schema, OwnedArray only)
      : schema_(std::move(schema)), only_(std::move(only)) {}

  const table::ArrowSchema& schema() const { return *schema_; }
  // The arrays can still be read afterwards.
  Owned<table::ArrowSchema> TakeSchema() { return std::move(schema_); }
  // The next array, which is released after the last. It stays valid when the stream is gone.
  absl::StatusOr<OwnedArray> Next();

 private:
  ArrowStream() = default;
  absl::Status Failure(int code);

  Owned<table::ArrowArrayStream> producer_;
  Owned<table::ArrowSchema> schema_;
  OwnedArray only_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_ARROW_STREAM_H_
