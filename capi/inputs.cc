#include "curvesum/capi/inputs.h"

#include <cstddef>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"

namespace curvesum::capi {

absl::Status BadArgument(std::string_view name, std::string_view fault) {
  return absl::InvalidArgumentError(absl::StrCat(name, fault));
}

absl::StatusOr<Suite> SuiteOf(const char* name) {
  return name == nullptr ? Suite() : Suite::FromName(name);
}

absl::StatusOr<Digest> DigestOf(const curvesum_digest& digest) {
  return Digest::Parse({digest.text, strnlen(digest.text, sizeof digest.text)});
}

absl::StatusOr<std::string_view> ViewOf(curvesum_bytes bytes, std::string_view name) {
  CURVESUM_RETURN_IF_ERROR(CheckBytes(bytes.data, bytes.size, name));
  if (bytes.size == 0) return "";
  return std::string_view(static_cast<const char*>(bytes.data), bytes.size);
}

absl::StatusOr<std::vector<std::string_view>> ViewsOf(curvesum_batch batch, std::string_view name) {
  CURVESUM_RETURN_IF_ERROR(CheckBatch(batch, name));
  std::vector<std::string_view> views;
  BatchReader(batch).Next(batch.count, views);
  return views;
}

}  // namespace curvesum::capi
