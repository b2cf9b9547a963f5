#include "curvesum/verify/manifest/merge.h"

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"

namespace curvesum::verify {

absl::Status Merger::Add(Sign sign, const ManifestEntry& entry) {
  if (entry.flags && domain_ && domain_ != entry.flags->options().domain) {
    return absl::InvalidArgumentError(absl::StrCat("cannot combine a digest of the domain ",
                                                   Quoted(entry.flags->options().domain),
                                                   " with one of ", Quoted(*domain_)));
  }
  const Digest& term = entry.summary.digest;
  if (!sum_) {
    CURVESUM_ASSIGN_OR_RETURN(sum_, MultisetSum::Create(term.suite()));
  }
  CURVESUM_RETURN_IF_ERROR(sign == Sign::kPlus ? sum_->Merge(term) : sum_->Subtract(term));
  if (entry.flags) domain_ = entry.flags->options().domain;
  return absl::OkStatus();
}

absl::Status Merger::AddManifest(const std::string& path) {
  CURVESUM_RETURN_IF_ERROR(
      ReadManifest(path, [this](uint64_t line, const absl::StatusOr<ManifestEntry>& entry) {
        return AtLine(line, entry.ok() ? Add(Sign::kPlus, *entry) : entry.status());
      }));
  // Most likely the command before ours in the pipe failed.
  return sum_ ? absl::OkStatus() : absl::InvalidArgumentError("no digests to merge");
}

}  // namespace curvesum::verify
