#include "curvesum/input/storage/byte_stream.h"

namespace curvesum::input {

absl::StatusOr<std::string_view> PeekStream::Peek(size_t size) {
  size_t held = ahead_.size() - taken_;
  if (held < size && stream_ != nullptr) {
    ahead_.erase(0, taken_);
    taken_ = 0;
    ahead_.resize(size);
    while (held < size && stream_ != nullptr) {
      const absl::StatusOr<size_t> got = stream_->Read(std::span(ahead_).subspan(held));
      if (!got.ok()) return got.status();
      if (*got == 0) stream_ = nullptr;
      held += *got;
    }
    ahead_.resize(held);
  }
  return std::string_view(ahead_).substr(taken_);
}

absl::StatusOr<size_t> PeekStream::Read(std::span<char> out) {
  if (taken_ == ahead_.size() && stream_ != nullptr) return stream_->Read(out);
  const size_t size = ahead_.copy(out.data(), out.size(), taken_);
  taken_ += size;
  return size;
}

}  // namespace curvesum::input
