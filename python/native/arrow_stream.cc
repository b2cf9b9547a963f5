#include "curvesum/python/native/arrow_stream.h"

#include <cstring>
#include <system_error>

#include "absl/strings/str_cat.h"

namespace curvesum::python {
namespace {

int32_t TakeCount(const char*& at) {
  int32_t count = 0;
  std::memcpy(&count, at, sizeof count);
  at += sizeof count;
  return count;
}

std::string_view TakeBytes(const char*& at) {
  const auto size = static_cast<size_t>(TakeCount(at));
  return {std::exchange(at, at + size), size};
}

}  // namespace

absl::StatusOr<Stream> Stream::Open(Owned<ArrowArrayStream> source) {
  Stream stream;
  stream.source_ = std::move(source);
  const int code = stream.source_->get_schema(stream.source_.get(), stream.schema_.get());
  if (code != 0) return stream.Failure(code);
  return stream;
}

absl::StatusOr<std::optional<Batch>> Stream::Next() {
  Batch batch = std::move(only_);
  if (source_) {
    if (const int code = source_->get_next(source_.get(), batch.get())) return Failure(code);
  }
  if (!batch) return std::nullopt;
  return batch;
}

absl::Status Stream::Failure(int code) {
  const char* message = source_->get_last_error(source_.get());
  return absl::InvalidArgumentError(
      absl::StrCat("the Arrow stream failed: ",
                   message != nullptr ? message : std::generic_category().message(code)));
}

std::optional<std::string_view> FindMetadata(const ArrowSchema& schema, std::string_view key) {
  const char* at = schema.metadata;
  for (int32_t pairs = at != nullptr ? TakeCount(at) : 0; pairs > 0; --pairs) {
    const bool found = TakeBytes(at) == key;
    const std::string_view value = TakeBytes(at);
    if (found) return value;
  }
  return std::nullopt;
}

}  // namespace curvesum::python
