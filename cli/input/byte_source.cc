#include "curvesum/cli/input/byte_source.h"

namespace curvesum::cli {

absl::StatusOr<std::string_view> PeekSource::Peek(size_t size) {
  size_t held = ahead_.size() - taken_;
  if (held < size && source_ != nullptr) {
    ahead_.erase(0, taken_);
    taken_ = 0;
    ahead_.resize(size);
    while (held < size && source_ != nullptr) {
      const absl::StatusOr<size_t> got = source_->Read(std::span(ahead_).subspan(held));
      if (!got.ok()) return got.status();
      if (*got == 0) source_ = nullptr;
      held += *got;
    }
    ahead_.resize(held);
  }
  return std::string_view(ahead_).substr(taken_);
}

absl::StatusOr<size_t> PeekSource::Read(std::span<char> out) {
  if (taken_ == ahead_.size() && source_ != nullptr) return source_->Read(out);
  const size_t size = ahead_.copy(out.data(), out.size(), taken_);
  taken_ += size;
  return size;
}

}  // namespace curvesum::cli
