#include "curvesum/input/formats/arrow/stream.h"

#include <cerrno>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "curvesum/table/arrow/cells.h"

namespace curvesum::input {

absl::StatusOr<ArrowStream> ArrowStream::Open(Owned<table::ArrowArrayStream> producer) {
  ArrowStream stream;
  stream.producer_ = std::move(producer);
  const int code = stream.producer_->get_schema(stream.producer_.get(), stream.schema_.get());
  if (code != 0) return stream.Failure(code);
  return stream;
}

absl::StatusOr<OwnedArray> ArrowStream::Next() {
  OwnedArray array = std::move(only_);
  if (producer_) {
    if (const int code = producer_->get_next(producer_.get(), array.get())) return Failure(code);
  }
  if (array && !table::HasSaneExtent(*array)) {
    return absl::InvalidArgumentError("an Arrow array has an impossible length or offset");
  }
  return array;
}

absl::Status ArrowStream::Failure(int code) {
  const char* message = producer_->get_last_error(producer_.get());
  const std::string text =
      absl::StrCat("the Arrow stream failed: ",
                   message != nullptr ? message : std::generic_category().message(code));
  return code == ENOMEM ? absl::ResourceExhaustedError(text) : absl::InvalidArgumentError(text);
}

}  // namespace curvesum::input
