#include "curvesum/capi/inputs.h"

#include <cstddef>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"

namespace curvesum::capi {
namespace {

absl::Status TooLarge(std::string_view name) {
  return absl::InvalidArgumentError(absl::StrCat(name, " is larger than any memory"));
}

}  // namespace

absl::StatusOr<Suite> SuiteOf(const char* name) {
  return name == nullptr ? Suite() : Suite::FromName(name);
}

absl::StatusOr<Digest> DigestOf(const curvesum_digest& digest) {
  return Digest::Parse({digest.text, strnlen(digest.text, sizeof digest.text)});
}

absl::StatusOr<std::string_view> ViewOf(curvesum_bytes bytes, std::string_view name) {
  if (bytes.size == 0) return "";
  if (bytes.data == nullptr) return absl::InvalidArgumentError(absl::StrCat(name, ".data is NULL"));
  if (bytes.size > PTRDIFF_MAX) return TooLarge(name);
  return std::string_view(static_cast<const char*>(bytes.data), bytes.size);
}

absl::StatusOr<std::vector<std::string_view>> ViewsOf(curvesum_batch batch, std::string_view name) {
  CURVESUM_ASSIGN_OR_RETURN(BatchReader reader, BatchReader::Of(batch, name));
  const Views views = reader.Next(batch.count);
  return std::vector(views.begin(), views.end());
}

absl::StatusOr<BatchReader> BatchReader::Of(curvesum_batch batch, std::string_view name) {
  if (batch.count > 0 && batch.sizes == nullptr)
    return absl::InvalidArgumentError(absl::StrCat(name, ".sizes is NULL"));
  if (batch.count > PTRDIFF_MAX / sizeof(size_t)) return TooLarge(name);
  const std::span sizes(batch.sizes, batch.count);
  size_t total = 0;
  for (const size_t size : sizes) {
    if (__builtin_add_overflow(total, size, &total)) return TooLarge(name);
  }
  CURVESUM_ASSIGN_OR_RETURN(const std::string_view data, ViewOf({batch.data, total}, name));
  return BatchReader(data.data(), sizes);
}

Views BatchReader::Next(size_t most) {
  views_.resize(std::min(most, sizes_.size()));
  const char* data = data_;
  for (size_t i = 0; i < views_.size(); ++i) {
    views_[i] = {data, sizes_[i]};
    data += sizes_[i];
  }
  data_ = data;
  sizes_ = sizes_.subspan(views_.size());
  return views_;
}

}  // namespace curvesum::capi
