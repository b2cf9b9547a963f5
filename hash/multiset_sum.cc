#include "curvesum/hash/multiset_sum.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/point_bytes.h"
#include "curvesum/curve/internal/secret_multiply.h"
#include "curvesum/field/internal/wipe_stack.h"
#include "curvesum/hash/internal/multiset_settings.h"
#include "curvesum/hash/internal/suite_access.h"

namespace curvesum {

using internal::AffinePoint;
using internal::MultisetSettings;
using internal::SuiteAccess;
using internal::Timing;

namespace {

constexpr size_t kMaxDomainBytes = 200;

absl::Status CheckSameSuite(Suite ours, Suite theirs) {
  if (ours == theirs) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("cannot combine a ", theirs.name(), " digest with a ", ours.name(), " one"));
}

// Runs work on single points, and wipes the stack afterwards if they are secret.
template <class Work>
void WipingIf(bool secret, Work work) {
  if (!secret) return work();
  internal::WipingStack(internal::kMultiplyStackBytes, work);
}

}  // namespace

absl::StatusOr<MultisetSum> MultisetSum::Create(Suite suite, const MultisetOptions& options) {
  if (options.domain.size() > kMaxDomainBytes) {
    return absl::InvalidArgumentError(absl::StrCat("the domain has ", options.domain.size(),
                                                   " bytes, over the limit of ", kMaxDomainBytes));
  }
  const absl::StatusOr<internal::Backend> backend = internal::ActiveBackend();
  if (!backend.ok()) return backend.status();
  const internal::CurveSpec& curve = SuiteAccess::CurveOf(suite);
  const std::string tag = absl::StrCat("CURVESUM-V01-MULTISET-", suite.name(), ":", options.domain);
  return MultisetSum(std::make_shared<const MultisetSettings>(MultisetSettings{
      .suite = suite,
      .domain = options.domain,
      .timing = options.constant_time ? Timing::kConstant : Timing::kVariable,
      .single = internal::PreparedCurve::For(curve, *backend, internal::Width::kSingle),
      .mapper = {curve, SuiteAccess::HashOf(suite), *backend, tag, /*pieces=*/1},
  }));
}

MultisetSum::MultisetSum(std::shared_ptr<const MultisetSettings> settings)
    : settings_(std::move(settings)), secret_(settings_->timing == Timing::kConstant) {}

MultisetSum::~MultisetSum() {
  if (secret_) internal::Wipe(&total_, sizeof total_);
}

Suite MultisetSum::suite() const { return settings_->suite; }

const std::string& MultisetSum::domain() const { return settings_->domain; }

bool MultisetSum::has_fingerprints() const { return settings_->single.spec().quadratic(); }

MultisetSum MultisetSum::Empty() const { return MultisetSum(settings_); }

absl::Status MultisetSum::Merge(const MultisetSum& other) {
  return Combine(other, /*subtract=*/false);
}

absl::Status MultisetSum::Subtract(const MultisetSum& other) {
  return Combine(other, /*subtract=*/true);
}

absl::Status MultisetSum::Merge(const Digest& other) { return Combine(other, /*subtract=*/false); }

absl::Status MultisetSum::Subtract(const Digest& other) {
  return Combine(other, /*subtract=*/true);
}

Digest MultisetSum::digest() const {
  std::string bytes;
  WipingIf(secret_, [&] { bytes = EncodePoint(settings_->single, total_); });
  return {suite(), std::move(bytes)};
}

absl::Status MultisetSum::Combine(const MultisetSum& other, bool subtract) {
  if (absl::Status status = CheckSameSuite(suite(), other.suite()); !status.ok()) return status;
  if (settings_->domain != other.settings_->domain) {
    return absl::InvalidArgumentError("cannot combine sums that have different domains");
  }
  secret_ |= other.secret_;
  AddPoint(other.total_, subtract);
  return absl::OkStatus();
}

absl::Status MultisetSum::Combine(const Digest& other, bool subtract) {
  if (absl::Status status = CheckSameSuite(suite(), other.suite()); !status.ok()) return status;
  const absl::StatusOr<AffinePoint> point =
      DecodePoint(settings_->single, other.bytes(), internal::PointForms::kCompressed);
  if (!point.ok()) return point.status();
  AddPoint(*point, subtract);
  return absl::OkStatus();
}

void MultisetSum::AddPoint(const AffinePoint& point, bool subtract) {
  WipingIf(secret_,
           [&] { total_ = AddPoints(settings_->single, total_, subtract ? -point : point); });
}

}  // namespace curvesum
